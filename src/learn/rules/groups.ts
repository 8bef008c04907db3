// Gathers the statements that give one instruction.

import { addTo } from "../../system/collections.ts";
import { dotProduct, similarity } from "../../text/similarity.ts";
import { replaces, type TopicWeight, toUnitVector, type Vector } from "./compare.ts";
import { STRENGTH } from "./cues.ts";
import type { Statement } from "./statements.ts";
import { baseWeight } from "./vocabulary.ts";

/** A statement is compared with this many of the latest that have each of its topics, so time grows with their number. */
const RECENT = 24;
const MAX_LINKS = 6;

interface Node {
  statement: Statement;
  vector: Vector;
  group: Group;
  /** When the user first said otherwise, or 0. */
  replacedAt: number;
}

interface Group {
  nodes: Node[];
  sum: Vector;
}

/** The more instructions there are, the more alike two of them get by chance. */
const barFor = (instructions: number): number => Math.min(0.55, Math.max(0.1, 0.07 * Math.log2(instructions / 10)));

/** A likeness that needs no word of the user's own in common. Where the bar is higher, there are many instructions. */
const CLEAR = 0.2;

/** Among few instructions, one topic in common will do. Among many it is chance, unless they have no other. */
function isSolid(a: Statement, b: Statement, likeness: number, bar: number): boolean {
  const [one = [], other = []] = [a, b].map(({ terms }) => [...terms].filter((topic) => baseWeight(topic) === 1));
  const shared = one.filter((topic) => other.includes(topic)).length;
  if (bar <= CLEAR) return shared > 0 || likeness >= CLEAR;
  return shared > 1 || (shared === 1 && one.length + other.length <= 3);
}

/** What is typed again and again with no word of insistence, such as "run the tests", is a routine. */
function withoutRoutines(statements: Statement[]): Statement[] {
  const keyOf = (statement: Statement): string => [...statement.terms].sort().join();
  const times = new Map<string, number>();
  for (const key of statements.filter(({ strength: force }) => force === STRENGTH.remark).map(keyOf))
    times.set(key, (times.get(key) ?? 0) + 1);
  return statements.filter(
    (one) => one.terms.size > 0 && (one.strength > STRENGTH.remark || times.get(keyOf(one)) === 1),
  );
}

function nodeOf(statement: Statement, weigh: TopicWeight): Node {
  const vector = toUnitVector(statement, weigh);
  const node: Node = { statement, vector, group: { nodes: [], sum: vector }, replacedAt: 0 };
  node.group.nodes.push(node);
  return node;
}

/** Each pair that may say the same, likest first. On the way, it marks what a later statement replaces. */
function findLinks(nodes: Node[], bar: number, weigh: TopicWeight): [Node, Node, number][] {
  const [instructions, remarks] = [new Map<string, Node[]>(), new Map<string, Node[]>()];
  const links = nodes.flatMap((node) => {
    const { statement } = node;
    // A likeness that reaches the bar almost always rests on a topic that weighs a good part of it.
    const topics = [...node.vector].flatMap(([topic, weight]) =>
      weight >= bar / 2 && baseWeight(topic) === 1 ? topic : [],
    );
    const lists = statement.strength > STRENGTH.remark ? [instructions, remarks] : [instructions];
    const earlier = new Set(lists.flatMap((list) => topics.flatMap((topic) => list.get(topic)?.slice(-RECENT) ?? [])));
    for (const topic of topics) addTo(statement.strength === STRENGTH.remark ? remarks : instructions, topic, node);

    const found: [Node, Node, number][] = [];
    for (const other of earlier) {
      // Neighbouring messages share the agent's words between them, whatever they are about.
      const likeness = other.statement.sessionId === statement.sessionId ? 0 : similarity(node.vector, other.vector);
      if (likeness < bar * 0.6) continue;
      const mayReplace = statement.strength > STRENGTH.remark && other.statement.project === statement.project;
      const score = likeness * statement.strength * other.statement.strength;
      if (mayReplace && replaces(statement, other.statement, weigh)) other.replacedAt ||= statement.time;
      else if (score >= bar * STRENGTH.correction && isSolid(statement, other.statement, likeness, bar))
        found.push([other, node, score]);
    }
    return found.sort((a, b) => b[2] - a[2]).slice(0, MAX_LINKS);
  });
  return links.sort((a, b) => b[2] - a[2]);
}

function join(small: Group, large: Group): void {
  if (small.nodes.length > large.nodes.length) return void join(large, small);
  if (large.nodes.length === 1) large.sum = new Map(large.sum); // Until now it was its one node's vector.
  for (const [topic, weight] of small.sum) large.sum.set(topic, weight + (large.sum.get(topic) ?? 0));
  for (const node of small.nodes) {
    node.group = large;
    large.nodes.push(node);
  }
}

/** `statements` are oldest first, and so is each group. What the user later took back is left out. */
export function groupStatements(statements: Statement[], weigh: TopicWeight): Statement[][] {
  const instructions = statements.filter(({ strength: force }) => force > STRENGTH.remark);
  const bar = barFor(instructions.length);
  const nodes = withoutRoutines(bar < STRENGTH.remark ? statements : instructions).map((one) => nodeOf(one, weigh));
  for (const [{ group: a }, { group: b }] of findLinks(nodes, bar, weigh)) {
    // Judging by the average keeps a chain of small likenesses from joining two subjects.
    const needed = Math.min(a.nodes.length, b.nodes.length) > 1 ? Math.max(bar * 0.6, CLEAR / 2) : bar * 0.6;
    if (a !== b && dotProduct(a.sum, b.sum) / (a.nodes.length * b.nodes.length) >= needed) join(a, b);
  }
  return [...new Set(nodes.map(({ group }) => group))].map((group) => {
    const from = group.nodes.reduce((latest, { replacedAt }) => Math.max(latest, replacedAt), 0);
    const standing = group.nodes.flatMap(({ statement }) => (statement.time >= from ? statement : []));
    return standing.sort((a, b) => a.time - b.time);
  });
}

/** The topics that at least two messages of a group share, one of them in the sentence itself. */
export function findSharedTopics(group: Statement[]): string[] {
  const sample = group.slice(-RECENT);
  const isShared = (topic: string): boolean =>
    new Set(sample.flatMap(({ topics, uuid }) => (topics.has(topic) ? uuid : []))).size >=
    Math.max(2, sample.length / 3);
  return [...new Set(sample.flatMap(({ terms }) => [...terms]))].filter(isShared);
}
