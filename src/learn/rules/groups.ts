// Groups the statements that give the same instruction.
import { addTo, groupBy } from "../../system/collections.ts";
import { dotProduct, similarity } from "../../text/similarity.ts";
import { replaces, type TopicWeight, toUnitVector, type Vector } from "./compare.ts";
import { STRENGTH } from "./cues.ts";
import type { Statement } from "./statements.ts";
import { isSpecific } from "./vocabulary.ts";

/** For each topic, a statement is compared with only this many recent ones, to keep the running time linear. */
const RECENT = 24;
const MAX_PAIRS_PER_STATEMENT = 6;

interface Node {
  statement: Statement;
  vector: Vector;
  group: Group;
  /** The time at which the user first contradicted this statement, or 0. */
  replacedAt: number;
}

interface Group {
  nodes: Node[];
  sum: Vector;
}

/** The similarity that two statements need. It rises with the number of instructions, because chance matches do too. */
const thresholdFor = (instructions: number): number =>
  Math.min(0.55, Math.max(0.1, 0.07 * Math.log2(instructions / 10)));

/** A pair this similar needs no shared topic, unless there are so many instructions that the threshold is higher. */
const CLEAR_SIMILARITY = 0.2;

/** Among few instructions, one shared topic is enough. Among many, it is enough only if the pair has few topics. */
function sharesEnoughTopics(a: Statement, b: Statement, pairSimilarity: number, threshold: number): boolean {
  const [one = [], other = []] = [a, b].map(({ terms }) => [...terms].filter(isSpecific));
  const shared = one.filter((topic) => other.includes(topic)).length;
  if (threshold <= CLEAR_SIMILARITY) return shared > 0 || pairSimilarity >= CLEAR_SIMILARITY;
  return shared > 1 || (shared === 1 && one.length + other.length <= 3);
}

/** Removes routine requests such as "run the tests", which are typed repeatedly without any insistence. */
function withoutRoutines(statements: Statement[]): Statement[] {
  const topicKey = (statement: Statement): string => [...statement.terms].sort().join();
  const isRemark = ({ strength }: Statement): boolean => strength === STRENGTH.remark;
  const remarks = groupBy(statements.filter(isRemark), topicKey);
  return statements.filter((one) => one.terms.size > 0 && (!isRemark(one) || remarks.get(topicKey(one))?.length === 1));
}

function createNode(statement: Statement, weigh: TopicWeight): Node {
  const vector = toUnitVector(statement, weigh);
  const node: Node = { statement, vector, group: { nodes: [], sum: vector }, replacedAt: 0 };
  node.group.nodes.push(node);
  return node;
}

/** Returns the pairs that may give the same instruction, most similar first. It also sets each node's `replacedAt`. */
function findSimilarPairs(nodes: Node[], threshold: number, weigh: TopicWeight): [Node, Node, number][] {
  const [instructions, remarks] = [new Map<string, Node[]>(), new Map<string, Node[]>()];
  const pairs = nodes.flatMap((node) => {
    const { statement } = node;
    // Skip topics with a low weight: a pair that reaches the threshold almost always shares one with a high weight.
    const topics = [...node.vector].flatMap(([topic, weight]) =>
      weight >= threshold / 2 && isSpecific(topic) ? topic : [],
    );
    const lists = statement.strength > STRENGTH.remark ? [instructions, remarks] : [instructions];
    const earlier = new Set(lists.flatMap((list) => topics.flatMap((topic) => list.get(topic)?.slice(-RECENT) ?? [])));
    for (const topic of topics) addTo(statement.strength === STRENGTH.remark ? remarks : instructions, topic, node);

    const found: [Node, Node, number][] = [];
    for (const other of earlier) {
      // Messages in one session share the agent's words as context, so they would look similar whatever their subject.
      if (other.statement.sessionId === statement.sessionId) continue;
      const pairSimilarity = similarity(node.vector, other.vector, true);
      if (pairSimilarity < threshold * 0.6) continue;
      const mayReplace = statement.strength > STRENGTH.remark && other.statement.project === statement.project;
      const score = pairSimilarity * statement.strength * other.statement.strength;
      if (mayReplace && replaces(statement, other.statement, weigh)) other.replacedAt ||= statement.time;
      else if (score < threshold * STRENGTH.correction) continue;
      else if (sharesEnoughTopics(statement, other.statement, pairSimilarity, threshold))
        found.push([other, node, score]);
    }
    return found.sort((a, b) => b[2] - a[2]).slice(0, MAX_PAIRS_PER_STATEMENT);
  });
  return pairs.sort((a, b) => b[2] - a[2]);
}

function join(small: Group, large: Group): void {
  if (small.nodes.length > large.nodes.length) return void join(large, small);
  if (large.nodes.length === 1) large.sum = new Map(large.sum); // Copy it, since it was the node's own vector.
  for (const [topic, weight] of small.sum) large.sum.set(topic, weight + (large.sum.get(topic) ?? 0));
  for (const node of small.nodes) {
    node.group = large;
    large.nodes.push(node);
  }
}

/** `statements` must be oldest first, and each group is too. Statements that the user later reversed are left out. */
export function groupStatements(statements: Statement[], weigh: TopicWeight): Statement[][] {
  const instructions = statements.filter(({ strength }) => strength > STRENGTH.remark);
  const threshold = thresholdFor(instructions.length);
  const candidates = withoutRoutines(threshold < STRENGTH.remark ? statements : instructions);
  const nodes = candidates.map((one) => createNode(one, weigh));
  for (const [{ group: a }, { group: b }] of findSimilarPairs(nodes, threshold, weigh)) {
    // Using the average similarity between the groups stops a chain of weak matches from joining two subjects.
    const needed = Math.max(threshold * 0.6, a.nodes.length > 1 && b.nodes.length > 1 ? CLEAR_SIMILARITY / 2 : 0);
    if (a !== b && dotProduct(a.sum, b.sum) / (a.nodes.length * b.nodes.length) >= needed) join(a, b);
  }
  return [...new Set(nodes.map(({ group }) => group))].map((group) => {
    const from = group.nodes.reduce((latest, { replacedAt }) => Math.max(latest, replacedAt), 0);
    const current = group.nodes.flatMap(({ statement }) => (statement.time >= from ? statement : []));
    return current.sort((a, b) => a.time - b.time);
  });
}

/** Returns the topics that a third of the group's latest messages, and at least two, have in their text or context. */
export function findSharedTopics(group: Statement[]): string[] {
  const sample = group.slice(-RECENT);
  const isShared = (topic: string): boolean =>
    new Set(sample.flatMap(({ topics, uuid }) => (topics.has(topic) ? uuid : []))).size >=
    Math.max(2, sample.length / 3);
  return [...new Set(sample.flatMap(({ terms }) => [...terms]))].filter(isShared);
}
