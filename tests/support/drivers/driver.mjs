// Carries out the calls in calls.json, and writes what they return to answers.json.
import fs from "node:fs";
import { Player } from "./Mine.mjs";
import { Recorder } from "./Tables.mjs";

let player, recorder;
const calls = {
  new: (seed) => void (player = new Player(seed)),
  record: (path, actions) => void (recorder = new Recorder(path, actions)),
  add: (...row) => recorder.add(...row),
  close: () => recorder.close(),
  time(states, rounds) {
    let least = Infinity;
    for (let round = 0; round < rounds; round++) {
      const start = performance.now();
      for (const state of states) player.act(state);
      least = Math.min(least, performance.now() - start);
    }
    return { microseconds: (1000 * least) / states.length };
  },
};
const answers = JSON.parse(fs.readFileSync("calls.json", "utf8")).map(([name, ...given]) => {
  try {
    return (calls[name] ? calls[name](...given) : player[name](...given)) ?? null;
  } catch (error) {
    console.error(error.message);
    return null;
  }
});
fs.writeFileSync("answers.json", JSON.stringify(answers));
