// The least that the workload's pipeline can cost: one loop, with no graph, no checks and no trace.
// Usage: node bench/bare-loop.mjs EVENTS.csv

import { createReadStream } from 'node:fs';

const MINUTE = 60_000;
const DELAY = 5000;
const EMIT_EVERY = 200;

const totals = { panes: 0, rows: 0, amount: 0, late: 0 };
const largest = new Float64Array(4).fill(-Infinity);
/** From the number of a minute to its cards, and from a card to its `[rows, amount]`. */
const open = new Map();
/** Every minute before this one has fired. */
let firstOpen = -Infinity;
let tick = -Infinity;

function fireBefore(minute) {
  firstOpen = minute;
  for (const due of [...open.keys()].filter((other) => other < minute)) {
    open.get(due).forEach(([rows, amount]) => {
      totals.panes += 1;
      totals.rows += rows;
      totals.amount += amount;
    });
    open.delete(due);
  }
}

function add(eventTime, arrival, partition, card, amount) {
  // A tick comes after the rows of its own instant.
  if (tick < arrival) {
    tick = EMIT_EVERY * Math.ceil(arrival / EMIT_EVERY);
    const reached = Math.floor((Math.min(...largest) - DELAY) / MINUTE);
    if (reached > firstOpen) fireBefore(reached);
  }
  if (eventTime > largest[partition]) largest[partition] = eventTime;
  const minute = Math.floor(eventTime / MINUTE);
  if (minute < firstOpen) {
    totals.late += 1;
    return;
  }
  let cards = open.get(minute);
  if (!cards) open.set(minute, (cards = new Map()));
  let pane = cards.get(card);
  if (!pane) cards.set(card, (pane = [0, 0]));
  pane[0] += 1;
  pane[1] += amount;
}

let unfinished = '';
let header = true;
for await (const text of createReadStream(process.argv[2], { encoding: 'utf8' })) {
  const lines = (unfinished + text).split('\n');
  unfinished = lines.pop();
  for (let i = Number(header); i < lines.length; i++) {
    const row = lines[i].split(',');
    add(+row[0], +row[1], +row[2], row[3], +row[4]);
  }
  header = false;
}
fireBefore(Infinity);
process.stdout.write(JSON.stringify(totals));
