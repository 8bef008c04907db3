// Entropy alone cannot tell `refreshTokenFromStorage` from a key. So this computes how many bits it takes to encode a
// value in two ways: as words and numbers that a person joined, and as random characters. The shorter one is likelier.

/**
 * The bits needed to encode a letter (column) after another (row), as one hexadecimal digit. That is -log2 of how often
 * it follows, counted over the words in the READMEs and type declarations of this package's development dependencies.
 */
const PAIR_BITS = [
  "9544a75b5a7343b5b34256786a", // a
  "37693a9a45827937b44639bb5a", // b
  "39693bb35b449a29a4735bab7b", // c
  "478518792a959847a54858ab6b", // d
  "4743667979b55385723486757b", // e
  "3b8734ba2bb5983ab4554bb95b", // f
  "498929543ba47448b44748bb88", // g
  "2bba2bab3ba76739a4746bbb7b", // h
  "5645555bbb844235a543a5b7b6", // i
  "39992999697999369629476999", // j
  "56761868399695769a376a7a6a", // k
  "378527893b839a38b955579b4b", // l
  "25882b8b39875833bb585aba7b", // m
  "484336395a668647b93266ab7a", // n
  "6654866b69644254b35545579a", // o
  "399739864b837834a35459b98b", // p
  "99799999799599799999197999", // q
  "3966276b3b665538b544668b5b", // r
  "5a4927a43b76774498324a8a6b", // s
  "4a6828842bb69947b4455b7a5b", // t
  "5556465b5bb34384b333a9b8ba", // u
  "2b9a1b992bbb8b4bbb798bbb9b", // v
  "38973ba33b96b337b449bb79bb", // w
  "493936a83aaa9872aa828aa858", // x
  "655746794aa44342a7347a5aa7", // y
  "27791997499599499979799774", // z
].map((row) => [...row].map((digit) => Number.parseInt(digit, 16)));

const FIRST_LETTER_BITS = 4.3;
const DIGIT_BITS = 3.3;
const SYMBOL_BITS = 1;
/** People seldom write more characters than this without a separator, and each further one costs extra. */
const USUAL_RUN = 10;
const LONG_RUN_BITS = 0.8;
/** Most generated keys are this long and mix both cases with digits, which few names do. */
const USUAL_KEY_LENGTH = 16;
const KEY_SHAPE_BITS = 6;
/** The size of each class's alphabet. */
const CLASSES = { lower: 26, upper: 26, digit: 10, separator: 2 };
type CharClass = keyof typeof CLASSES;

function classify(char: string): CharClass | undefined {
  if (char >= "a" && char <= "z") return "lower";
  if (char >= "A" && char <= "Z") return "upper";
  if (char >= "0" && char <= "9") return "digit";
  return "-_./".includes(char) ? "separator" : undefined;
}

const letterIndex = (value: string, at: number): number => (value.charCodeAt(at) | 32) - 97;

/** Returns the bits as words minus the bits as random text. Names score below 0, and keys 1 or 2 per character. */
export function randomness(value: string): number {
  const used = new Set<CharClass>();
  let [wordBits, length, runLength, wordLength, previousAt] = [0, 0, 0, 0, 0];
  let previous: CharClass = "separator";
  for (let i = 0; i < value.length; i++) {
    const current = classify(value.charAt(i));
    if (!current) {
      // Code is full of symbols, so one counts only where it stands alone between letters or digits.
      if (/^[A-Za-z\d].[A-Za-z\d]$/.test(value.slice(i - 1, i + 2))) wordBits += SYMBOL_BITS;
      else runLength = 0;
      continue;
    }
    length++;
    runLength = current === "separator" ? 0 : runLength + 1;
    if (runLength > USUAL_RUN) wordBits += LONG_RUN_BITS;
    const afterLetter = previous === "lower" || previous === "upper";
    if (current === "separator") wordBits += afterLetter && wordLength < 3 ? 5 : 3;
    else if (current === "digit") wordBits += DIGIT_BITS + (previous === "digit" ? 0.3 : afterLetter ? 4 : 2);
    else if (afterLetter && !(previous === "lower" && current === "upper")) {
      wordBits += PAIR_BITS[letterIndex(value, previousAt)]?.[letterIndex(value, i)] ?? 0;
      // Capitals seldom come in pairs, and seldom end in the middle of a word.
      if (previous === "upper") wordBits += current === "upper" ? (wordLength === 1 ? 2 : 0) : wordLength > 1 ? 3 : 0;
      wordLength++;
    } else {
      wordBits += FIRST_LETTER_BITS + (previous === "digit" ? 3 : afterLetter ? (wordLength < 3 ? 5 : 2.5) : 0);
      wordLength = 1;
    }
    used.add(current);
    previous = current;
    previousAt = i;
  }
  if (length >= USUAL_KEY_LENGTH && used.has("lower") && used.has("upper") && used.has("digit"))
    wordBits += KEY_SHAPE_BITS;
  const alphabet = [...used].reduce((size, name) => size + CLASSES[name], 0);
  return wordBits - length * Math.log2(Math.max(alphabet, CLASSES.digit));
}
