/** English words that say nothing about a text's subject, and the fragments of contractions ("didn't", "we'll"). */
export const STOP_WORDS = new Set(
  `a about above after again against all also am an and any are aren as at be because been before being below between both
  but by can cannot could couldn d did didn do does doesn doing don dont during each either else ever for from further had
  hadn has hasn have haven having he her here hers herself him himself his how i if im in into is isn it its itself just ll
  m many me might more most much must my myself neither no nor not of on once only onto or other our ours ourselves over own
  please re s same shall she should shouldn so some such t than that thats the their theirs them themselves then there these
  they this those though through to too under until upon us ve very was wasn we were weren what whats when where whether
  which while who whom whose why will with within without would wouldn yet you your yours yourself yourselves`.split(
    /\s+/,
  ),
);
