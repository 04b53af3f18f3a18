// Records a play table for `touchline clone learn`. Written by Touchline.
//
//   import { Recorder } from "./this-file.js";
//   const recorder = new Recorder("me.csv", ["move", "jump"]);  // the names of the actions
//   recorder.add(game, time, state, action);  // at a steady rate, with `time` in seconds
//   recorder.close();
//
// In node 20.16 or later, each row is added to the file at once. In a browser, `close` downloads the table.
// Give the same columns in every row, with null for whatever is absent.

const fs = globalThis.process?.getBuiltinModule?.("node:fs"); // an import would stop a bundler

export class Recorder {
  #path; #actions; #player; #header = ""; #lines = [];

  constructor(path, actions, player = null) {
    this.#path = path;
    this.#actions = typeof actions === "string" ? actions.split(",") : actions;
    this.#player = player;
    if (fs?.existsSync(path)) this.#header = fs.readFileSync(path, "utf8").split(/\r?\n/, 1)[0];
  }

  add(game, time, state, action, player = this.#player) {
    const row = [["game", String(game)], ["time", Number(time.toFixed(6))], ...(player ? [["player", player]] : [])];
    const reserved = ["game", "time", "player", ...this.#actions].map((name) => name.toLowerCase());
    for (const name of Object.keys(state).sort()) {
      if (reserved.includes(name.toLowerCase())) this.#refuse(`'${name}' cannot be a column of state; rename it`);
      row.push([name, state[name]]);
    }
    for (const name of this.#actions) {
      if (!Object.hasOwn(action, name)) this.#refuse(`the action has no '${name}'; give it in every row`);
      row.push([name, action[name]]);
    }
    const [header, line] = [0, 1].map((part) => row.map((pair) => this.#cell(pair[0], pair[part])).join(","));
    if (!this.#header) this.#write((this.#header = header));
    if (header !== this.#header) this.#refuse(`this row has the columns ${header}, but the table has ${this.#header}; give the same, or record to another file`);
    this.#write(line);
  }

  // In a browser, the table so far.
  text() {
    return this.#lines.join("");
  }

  close() {
    if (!this.#lines.length) return;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([this.text()], { type: "text/csv" }));
    link.download = this.#path;
    link.click();
  }

  #write(line) {
    if (fs) fs.appendFileSync(this.#path, `${line}\n`);
    else this.#lines.push(`${line}\n`);
  }

  #cell(name, value) {
    if (value == null || Number.isNaN(value)) return "";
    if (typeof value === "boolean" || (typeof value === "number" && Math.abs(value) <= 1e12)) return String(value);
    if (typeof value !== "string") this.#refuse(`'${name}' is ${value}; give a word, null or a number within ±1e12`);
    // A leading quote keeps a spreadsheet from taking it for a formula.
    const text = value.replace(/[\r\n]+/g, " ").replace(/^[=+\-@\t]/, "'$&");
    return /[",]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  }

  #refuse(problem) {
    throw new Error(`${this.#path}: ${problem}`);
  }
}
