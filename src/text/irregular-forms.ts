/** Each base form is followed by irregular forms that the stemmer misses. Ambiguous ones, such as "bit", are left out. */
const FORMS = `become became,begin began begun,bend bent,blow blew blown,break broke broken,bring brought,build built,
buy bought,catch caught,child children,choose chose chosen,come came,deal dealt,dig dug,draw drew drawn,drink drank drunk,
drive drove driven,eat ate eaten,fall fell fallen,feed fed,feel felt,fight fought,find found,fly flew flown,foot feet,
forbid forbade forbidden,forget forgot forgotten,freeze froze frozen,get got gotten,give gave given,go goes went gone,
grow grew grown,hang hung,hear heard,hide hid hidden,hold held,index indices,keep kept,know knew known,lead led,
learn learnt,lend lent,lose lost,make made,man men,matrix matrices,mean meant,meet met,mouse mice,override overrode overridden,
overwrite overwrote overwritten,pay paid,person people,rebuild rebuilt,rerun reran,rewrite rewrote rewritten,ride rode ridden,
rise risen,run ran,say said,see saw seen,seek sought,sell sold,send sent,shake shook shaken,shoot shot,show shown,
shrink shrank shrunk,sing sang sung,sit sat,sleep slept,speak spoke spoken,spend spent,spin spun,stand stood,steal stole stolen,
stick stuck,strike struck,sweep swept,swim swam swum,take took taken,teach taught,tear tore torn,tell told,think thought,
throw threw thrown,tooth teeth,understand understood,undo undid undone,vertex vertices,wake woke woken,wear wore worn,
win won,woman women,write wrote written`;

export const BASE_FORMS = new Map(
  FORMS.split(/,\s*/).flatMap((group) => {
    const [base = "", ...forms] = group.split(" ");
    return forms.map((form) => [form, base] as const);
  }),
);
