/**
 * The commonest stems in writing about software, commonest first: ranked by how many of 145 npm packages use them in
 * their documentation, less the names of products and people. A few notes cannot tell which words are ordinary.
 */
const COMMON = `
use instal const requir string support version return usag option import function exampl type licens build default
code file see provid error run true need name object consol includ new like log test packag result valu pass librari
modul set call follow document get read case list work add one check start instead chang make contain fals note sourc
take depend may give find path pars number user properti process implement creat want generat method project current
export line specifi array await throw accept base up write allow valid output argument direct json environ time avail
input bash key exist specif alway remov format end singl via refer request data browser compat command detail configur
resolv full part save first inform doc featur ignor match way out promis differ let two null open status messag
content perform order util even limit boolean class replac server non relat develop md mean global tri handl download
still instanc now issu addit help keep behavior fail level fast separ origin etc contribut sh possibl next multipl
index expect parser spec look interfac custom undefin opt updat exact copi invalid variabl releas text async well per
var sinc second tool config token paramet access defin size extend window everi long explicit context directori system
date oper entri enabl prefix convert appli flag altern receiv free standard dev fulli control local extens publish
miss overrid length similar arg someth comment prefer otherwis syntax url point right mode know runtim condit descript
target come print hello expos zero show map anoth intern pattern complet field extra script consid avoid nativ src
cach back core simpl applic disabl connect rather bundl rang raw empti ad howev fetch api rule treat unless bug binari
compar buffer improv fix caus detect execut continu charact previous go posit actual modifi break last recommend skip
common longer combin block describ design automat drop catch link constructor basic world better remain exclud state
form identifi correct space except alreadi insid normal nest special queri languag place secur usual major lib unknown
style callback purpos author thing client reject express main load strict repres guid repositori integr reason never
program root initi app wrap info env everyth small filenam locat equival plugin lead produc definit report none web
top permiss maintain tabl color fs append mark word semant share folder pull benchmark compil prevent item close
respons transform becom latest associ distribut tree bit helper consum deprec product minim sure success step warn
interact debug fork modern termin various resolut store determin sever simpli manag regular platform shell faster
escap liter say memori github ask person id emit tag registri merg statement ident certain join repo tell suit scope
sign auth patch present declar attempt respect symbol stream iter done parent page assign few assum move encod anyth
equal notic down comparison param strip send structur action stop account plus leav ensur event proper programmat safe
softwar git migrat public ci synchron header inherit static pre select setup group clear unit alia forc inspect less
attach partial noth extern speed manual byte framework entir across split turn failur section child sequenc algorithm
larg search branch effect meta general typic err begin later problem clone along restrict correspond whitespac assert
hard quot min upgrad bin hand trail comma best reli templat schema reduc preserv omit side activ reach whole bind old
grant contributor walk commit host port off cwd intend trigger minor minimum extract retriev authent stack around
compon question render older easier plain comput appropri under think high verifi max whatev choos edit agent model
communiti metadata element final stay filter infer address left real instruct push sync legaci complex deal sensit
team introduc dynam unlik worker auto exclus hide depth sort insert indic regex pair serial glob repeat slash win
preced fill amount lower welcom stdout record consist display prototyp count friend renam cli multi immedi concurr
thank delet kind understand least reus pure other absolut cover good integ backward subject prompt smaller password
session edg pick pretti restor reset subsequ suppli mutat inlin diff asynchron feel negat regardless incorrect
increment short popular wrong hook attribut histori forward submit duplic standalon earlier lint retri listen timeout
servic live site happen clean logic constant deep futur millisecond permit accord easili encount quick visit therefor
higher discuss probabl proxi imag ms univers fall trace stuff situat exit yield minifi optim namespac cmd convent
represent regist media answer slice segment conveni advanc alongsid protocol summari mechan collect prior dir cross
numer bodi endpoint power switch readi unchang recurs chunk interpret invok stabl wait total abort loop independ deriv
privat individu cost signal dist handler signatur shape silent simplifi calcul fallback newlin chain offici three hash
decid put hold email usernam rewrit affect readabl ship wide layer polici bad convers bump confirm behav red sub low
retain refactor stderr wildcard modif offset abl stringifi wish twice trim behaviour exceed insensit increas goal
review machin experi conflict visibl embed satisfi choic finish translat occur generic variant experiment scenario
potenti capabl unus robust due elsewher month obtain portion serv enough arbitrari outsid aim rais unsupport enter
appear relev disk manifest necessari remot third term engin lack minut workflow void wrapper guard secret task titl
http signific adjust filesystem tini surfac frame expand star thus sampl txt sometim great verbos learn role span
malform domain persist carri align earli decod delay alias whenev pipe caller enforc precis togeth mix pool network
beta enum post abstract parallel track init unnecessari grammar construct scale lock round easi random resourc evalu
propos uniqu offer practic hit ref referenc intent echo truncat bench period coupl effort self column exec maximum ls
dep pkg meet mock life primit bundler care login redirect ideal overwrit plan tab overlap matcher brace scan markdown
captur vs graph lowercas delimit op cursor unifi sdk chat view invoc union exhaust approv deni progress cleanup
protect pin newer unsaf propag adapt width unicod socket leak ok inject flow cycl reflect eg compliant prepar unexpect
impact timestamp presenc infinit yaml regress
`.replaceAll("\n", " ");

/** About how far into the list the first 50 stems reach. */
const SCALE = 300;

/** How much it says that two texts share this term: from 0 for the commonest, to 1 for any that is not in the list. */
export function specificity(term: string): number {
  if (/^(\d+|[a-z])$/.test(term)) return 0.25;
  const at = COMMON.indexOf(` ${term} `);
  return at < 0 ? 1 : Math.log(1 + at / SCALE) / Math.log(1 + COMMON.length / SCALE);
}
