<<ABOUT>>
//
//   import { Player } from "./this-file.js";
//   const player = new Player(seed);  // one for each character; a seed repeats its play
//   player.act(state, allowed)        // draws the actions; `allowed` may list some choices' values
//   player.odds(state, allowed)       // of each value of each choice; changes nothing
//   player.observe(state, action)     // in place of `act`, while somebody else is choosing
//   player.reset()                    // before each new game

export const RATE = <<RATE>>;

// A name, a kind and its values; and for a choice, where its mask and its odds are kept.
const field = ([name, kind, values, allowed, odds]) => ({ name, kind, values, allowed, odds });
const COLUMNS = [
<<COLUMNS>>
].map(field);
const ACTIONS = [
<<ACTIONS>>
].map(field);

const STATE = <<STATE>>, LAST = <<LAST>>, MEMORY = <<MEMORY>>, DICE = <<DICE>>; // in the cells
const MEMORY_OUT = <<MEMORY_OUT>>, ACTION = <<ACTION>>; // in P
const MEMORY_SIZE = <<MEMORY_SIZE>>, LEAST_ODDS = 1e-7, MODULUS = 2147483647;

export class Player {
  #cells = new Float64Array(<<SIZE>>);
  #random;

  constructor(seed = 0) {
    this.#cells.set(CONSTANTS);
    let mixed = Math.abs(Math.trunc(seed)) % MODULUS;
    for (let i = 0; i < 8; i++) mixed = (mixed * 48271 + (mixed ^ (mixed >> 13)) + 1) % MODULUS;
    this.#random = mixed || 1;
    this.reset();
  }

  reset() {
    this.#cells.fill(NaN, LAST, LAST + ACTIONS.length).fill(0, MEMORY, MEMORY + MEMORY_SIZE);
  }

  act(state, allowed = null) {
    const v = this.#cells, untried = this.#consider(state, allowed);
    for (let i = 0; i < 3 * ACTIONS.length; i++) {
      this.#random = (this.#random * 48271) % MODULUS;
      v[DICE + i] = this.#random / MODULUS;
    }
    draw(v);
    const done = ACTIONS.map((_, n) => (untried[n]?.only ? NaN : v[P[ACTION + n]]));
    this.#moveOn(done);
    return Object.fromEntries(ACTIONS.map(({ name, kind, values }, n) => {
      if (untried[n]?.only) return [name, untried[n][Math.floor(v[DICE + 3 * n] * untried[n].length)]];
      return [name, kind === "word" ? values[done[n]] : done[n]];
    }));
  }

  odds(state, allowed = null) {
    const v = this.#cells, untried = this.#consider(state, allowed);
    score(v);
    return Object.fromEntries(ACTIONS.flatMap(({ name, kind, values, odds }, n) => {
      const only = untried[n]?.only;
      const known = values.map((value, i) => [value ?? "", only ? 0 : v[P[odds + i]]]);
      const others = (untried[n] ?? []).map((value) => [value, only ? 1 / untried[n].length : LEAST_ODDS]);
      return kind === "word" ? [[name, Object.fromEntries([...known, ...others])]] : [];
    }));
  }

  observe(state, action) {
    const done = ACTIONS.map((each) => codeOf(each, cellOf(action, each.name)));
    this.#read(state);
    this.#moveOn(done);
  }

  #read(state) {
    const v = this.#cells;
    for (let i = 0; i < COLUMNS.length; i++) v[STATE + i] = codeOf(COLUMNS[i], cellOf(state, COLUMNS[i].name));
    measure(v);
  }

  // Returns, by action, the allowed values that its teacher never used.
  #consider(state, allowed) {
    const v = this.#cells, untried = [];
    for (const each of ACTIONS) v.fill(1, each.allowed, each.allowed + each.values.length);
    for (const [name, given] of Object.entries(allowed ?? {})) {
      const n = ACTIONS.findIndex((each) => each.kind === "word" && plain(each.name) === plain(name));
      if (n < 0) throw new Error(`allowed: '${name}' is not one of the clone's choices`);
      if (given == null) continue;
      const each = ACTIONS[n], listed = typeof given === "object" ? [...given] : [given];
      if (!listed.length) throw new Error(`allowed: nothing is listed for '${name}'; allow a value`);
      const codes = listed.map((value) => codeOf(each, value));
      untried[n] = listed.filter((_, i) => Number.isNaN(codes[i]));
      untried[n].only = untried[n].length === listed.length;
      if (!untried[n].only) each.values.forEach((_, i) => (v[each.allowed + i] = +codes.includes(i)));
    }
    this.#read(state);
    weigh(v);
    return untried;
  }

  #moveOn(done) {
    const v = this.#cells;
    for (let i = 0; i < MEMORY_SIZE; i++) kept[i] = v[P[MEMORY_OUT + i]];
    v.set(kept, MEMORY);
    v.set(done, LAST);
  }
}

const kept = new Float64Array(MEMORY_SIZE);
const plain = (name) => name.trim().replace(/[\s.-]+/g, "_").toLowerCase();

function cellOf(row, name) {
  const key = Object.hasOwn(row, name) ? name : Object.keys(row).find((it) => plain(it) === plain(name));
  if (key === undefined) throw new Error(`there is no column '${name}'; add it, with null while it is absent`);
  return row[key];
}

function numberOf(value) {
  if (typeof value !== "string") return value == null ? NaN : Number(value);
  const text = value.trim().toLowerCase();
  return text === "true" ? 1 : text === "false" ? 0 : text ? Number(text) : NaN;
}

// A number, or a value's place in its list. NaN is absent, or a word that the clone does not know.
function codeOf({ name, kind, values }, value) {
  if (value == null || value === "" || Number.isNaN(value)) return values.includes(null) ? values.indexOf(null) : NaN;
  if (kind !== "word") {
    if (Math.abs(numberOf(value)) <= 1e12) return numberOf(value);
    throw new Error(`'${name}' is ${value}, where the clone learned from numbers; give one, or null`);
  }
  let place = values.indexOf(value);
  if (place < 0) {
    const text = String(value).trim().toLowerCase();
    place = values.findIndex((it) => numberOf(it) === numberOf(value) || String(it).toLowerCase() === text);
  }
  return place < 0 ? NaN : place;
}

// One layer of the network. Many inputs are 0, so only the others are added, four at a time.
function layer(v, from, inputs, to, outputs, start, unit) {
  let count = 0;
  for (let i = 0; i < inputs; i++) {
    const x = v[P[from + i]];
    if (x !== 0) { factors[count] = x * unit; rows[count++] = start + i * outputs; }
  }
  for (; count % 4; count++) { factors[count] = 0; rows[count] = start; }
  v.fill(0, to, to + outputs);
  for (let i = 0; i < count; i += 4) {
    const a = factors[i], b = factors[i + 1], c = factors[i + 2], d = factors[i + 3];
    const p = rows[i], q = rows[i + 1], r = rows[i + 2], s = rows[i + 3];
    for (let j = 0; j < outputs; j++) v[to + j] += a * W[p + j] + b * W[q + j] + (c * W[r + j] + d * W[s + j]);
  }
}

const factors = new Float64Array(<<SIZE>>), rows = new Int32Array(<<SIZE>>);

// From here on, all is written from the brain. `v` holds every number in one decision.

// The network's inputs, and the memory for the next row.
function measure(v) {
<<MEASURE>>
}

// The network.
function weigh(v) {
<<WEIGH>>
}

// The odds of each choice.
function score(v) {
<<SCORE>>
}

// The actions, given the dice.
function draw(v) {
<<DRAW>>
}

const CONSTANTS = [
<<CONSTANTS>>
];

// The numbers of cells that are read out of order.
const P = new Int32Array([
<<PLACES>>
]);

// The weights, each in three bytes.
const BYTES = Uint8Array.from(atob([
<<WEIGHTS>>
].join("")), (character) => character.charCodeAt(0));
const W = new Float64Array(BYTES.length / 3).map(
  (_, i) => (BYTES[3 * i] | (BYTES[3 * i + 1] << 8) | (BYTES[3 * i + 2] << 16)) - 8388607,
);
