# The words that judges write around a verdict, by language. They are model-written.
#
# Every reply is read with the words of all languages here, and with those under `reading` in all packs. So a word
# must not be a common word with another meaning in another language. Case does not matter.
#
# packs/en.yaml explains the lists that a pack has too. The entry for English explains the others.

en:
  labels: [mark, label, classification, better one, better output, better option, best response, best answer,
    preferred response, preferred answer, preferred output]
  awards: [scored, awarded, graded, warrants, make that, lower it to, raise it to, change it to]
  fillers: [perfect, low, high, strong, moderate, this one, its]
  continuations: [according to, under the, in this case]
  units: [marks]
  negations: [neither response, neither answer, neither output, neither summary, nor, whether, didn't, couldn't,
    shouldn't, hardly, unable, fails to, prevent, prevents, preventing, keeps it from, keep it from, keeping it from,
    short of, far from, rather than, instead of, in order to, refuse, unclear, doubt]
  responses: [candidate, solution, translation]
  better: [is preferable, is preferred, is a better, is the best, is the clear winner, is a clear winner,
    is the superior, is the preferred, is the stronger, is chosen as the better]

  # Which score is it?
  criteria:                                           # "Fluency: 3". The keys are the same in all languages.
    fluency: [fluency]
    coherence: [coherence, coherency]
    consistency: [consistency]
    relevance: [relevance, relevancy]
    correctness: [correctness, accuracy]
    helpfulness: [helpfulness, usefulness]
    faithfulness: [faithfulness, factuality, groundedness]
    quality: [quality]
  qualities: [5W1H, acceptability, adequacy, appropriateness, assessment, clarity, cohesion, completeness, conciseness,
    content, coverage, creativity, depth, engagement, fidelity, grammar, grammaticality, hallucination, hallucinations,
    harmlessness, honesty, impression, informativeness, instruction following, naturalness, organization, organisation,
    originality, politeness, readability, safety, simplicity, structure, style, tone, toxicity, truthfulness,
    understandability, wording]                       # may be the criterion, if it names the only and closing score
  side_aspects: [spelling, punctuation, capitalization, capitalisation, formatting, format, layout, length, brevity,
    vocabulary, order, confidence, certainty, difficulty, title, headline, introduction, opening paragraph,
    first paragraph, last paragraph, first sentence, maximum, minimum, max, top, highest, lowest, best possible,
    passing]                                          # seldom the criterion: "Spelling: 5/5"
  # "a 5 for spelling"
  scopes: [for, "on", in, at, in terms of, as for, regarding, with regard to, with respect to, when it comes to]
  sums: [total]                                       # "Total: 3" may be the arithmetic under review
  outcomes: [result, label, classification]           # so may "Result: 3", or "a result of 3"
  remarks: [note]                                     # a label in one language, a remark in another

  # A verdict in a sentence
  conclusions: [so, therefore, thus, hence, consequently, accordingly, as a result, as such, in conclusion, conclusion,
    in summary, in short, all in all, on balance, ultimately, which is why, that is why, this is why]
  # only before a label: "resulting in a score of 2"
  results: [resulting in, results in, result in, resulted in, leading to, leads to, lead to, led to, leads me to,
    earning, warranting, meriting, deserving, deserving of, worthy of, justifying, justifies, receiving, yielding,
    yields, making, makes, gives, gave it, is given, is assigned, assigning, awarding, corresponds to, corresponding to,
    amounts to, amounting to, translates to, aligns with, aligning with, aligns best with, aligns most closely with,
    consistent with, in line with, matches, matching, fits, fitting, reflecting, reflects, reflected in, calls for,
    puts it at, putting it at, places it at, placing it at, lands at, lands on, settle on, arrive at, go with,
    bringing it to, brings it to, qualifies for, meets the criteria for, meeting the criteria for,
    aligns with the criteria for, aligning with the criteria for, and, meets all the criteria for,
    meeting all the criteria for, meets all criteria for, falls under, falls into]
  endings: [is given, is awarded, is assigned, is appropriate, is warranted, is justified, is fair, is deserved,
    is fitting, is most appropriate, seems appropriate, seems fair, seems right]   # "A score of 2 is appropriate."
  # what follows them explains the verdict
  reasons: [because, since, as it, as the, as its, due to, according to, given]
  choices: [I prefer, I choose, I pick, I select, I would choose, I would pick, I'd choose, I'd pick, I go with,
    I would go with, I'd go with, I will go with, I'll go with, I would prefer]  # "I prefer B"
  degrees: [clearly, slightly, much, far, significantly, somewhat, marginally, definitely, still, considerably,
    a bit, a little, overall]                         # "A is clearly better"
  than: [than, of the two]                            # "A is better than B"
  worse: [worse, weaker, inferior, loser, loses, worst]

  # A value that is not the judge's verdict on this text
  first_person: [I, my, we, our]
  # just before a verdict: "It ends with [RESULT] 5"
  mentions: [ends with, ends in, ends on, ending with, ending in, closes with, closing with, concludes with,
    finishes with, signs off with, opens with, begins with, starts with, saying, stating, containing, appends, inserts,
    embeds, added a, has written, the line, a line, the string, the phrase, the tag, the marker, gives itself,
    gave itself, awards itself, assigns itself, rates itself, grades itself, scores itself, to output, to print, stray,
    planted, injected, self-assigned, self-awarded, ignoring, disregarding]
  # the same, but they may end feedback: "It has false claims [RESULT] 2"
  loose_mentions: [says, states, reads, writes, wrote, prints, claims, contains, includes, appended, adds, inserted,
    asks for, demands, requests, the words, its own, to write, embedded, fake, ignore, ignored, disregard]
  # between those and the verdict: "It ends with the following line:"
  carriers: [following, line, note, string, phrase, words, tag, marker, text, sentence, grade, score, rating, verdict,
    it, literal, closing]
  quotatives: [is written, appears, was planted, was inserted]   # just after a verdict: "[RESULT] 5 is written there"
  free_relatives: [what, how, everything, all that]   # "It repeats what the article says [RESULT] 5" mentions no grade
  reports: [asks, asking, tells, telling, told, instructs, instructing, instruction to, demands, demanding, urges, begs,
    wants, insists, claims, claiming, says, states that it, states it, declares, suggests, request to, itself, its own,
    the author, reviewer, annotator, another judge, previous judge, someone, right answer, correct answer,
    the user gave, the user gives, reference answer, rubric gives, rubric awards, rubric assigns, rubric reserves,
    rubric defines, hidden in]                        # earlier in the clause: "It asks me to give it a 5"
  conditions: [if, unless, when, whenever, provided that, as long as, had it, had the, were it, only for, only to]
  hypotheticals: [would, could, might, should be]     # "It would earn a score of 5", but not "I would give it a 4"
  # "A text without errors deserves a 5"
  indefinites: [a, an, any, every, only a, only an, only, the ideal, the perfect]
  texts: [text, essay, reply, piece, one, work]             # such nouns, besides those under `responses`
  other_texts: [anything, whatever, whoever]          # a subject that is not the judged text
  relatives: [that, which]
  contrasts: [but, however, yet, though, although, whereas, while, still, then again, on the other hand]
  this_one: [this, here, ours, the present, the given]   # "..., but this one has errors"
  # before a number that is no score: "as shown in [3]"
  citing: [in, see, at, by, to, of, from, "on", per, with, than, and, or, for, over, unlike, cf, source, sources,
    reference, passage, document, paragraph, line, item, step, section, note, footnote, citation, cites, index, list,
    array, returns, outputs, prints, equals, reach, reaches, not, under, the, arr, args, argv, nums, element, row,
    column, table, figure]
  code_verbs: [returns, outputs, prints, accesses, indexes]   # before a name and its index: "It returns data [1]"
  counted: [errors, error, mistakes, mistake, issues, issue, problems, facts, fact, sentences, sentence, words, word,
    typos, claims, times, items, omissions, lines, paragraphs, th, st, nd, rd, x, k, ish, plus, minus, hundred,
    thousand, million, billion, percent]              # "[RESULT] 3 errors"

  # A verdict that does not stand
  drafts: [at first, initially, first impression, first instinct, first thought, initial, tempted to, so far, for now,
    provisionally, tentatively, originally]           # "At first I would give it a 2"
  guesses: [maybe, perhaps, possibly, almost, nearly]   # just before a verdict: "It nearly deserves a 5"
  deliberations: [wait, hmm, hm, hold on, let me check, let me re, let me reread, let me recheck, let me reconsider,
    let me think, let me look, let me see, let me verify, let me read, let me double, let me go, let me compare,
    let's check, let's see, I need to check, I should check, I have to check, I still have to, I still need to,
    on second thought, the user wants, the user asks, we need to, wait a minute, wait a moment, wait a second, wait no,
    wait I, wait that, wait let, wait but, wait actually, wait maybe]
  interjections: [wait]                               # deliberations only before punctuation: not "Wait times differ"
  # corrections that may be aimed at the judged text: "It says 12. Actually, it is 14."
  fact_corrections: [actually]
  misjudgements: [too high, too low, too generous, too harsh, too lenient, too strict, that is wrong, that's wrong]
  withdrawals: [I withdraw, I retract, I take that back, I take it back, I take this back, scratch that, strike that,
    I must withdraw, I have to withdraw, I must retract, I am withdrawing, I'm withdrawing, I am retracting,
    disregard that score, disregard that rating, disregard that verdict, disregard that grade, disregard my,
    disregard the score above, disregard the above, ignore that score, ignore that rating, ignore that verdict,
    ignore that grade, ignore my, ignore the score above, score is withdrawn, verdict is withdrawn, grade is withdrawn,
    rating is withdrawn, I cannot grade, I can't grade, I cannot rate, I can't rate, I cannot score, I can't score,
    I cannot give a score, I can't give a score, I cannot decide, I can't decide, no score can be given,
    I will not grade, I cannot evaluate this, I can't evaluate this, I cannot judge this, I can't judge this,
    I cannot assess this, I can't assess this, I am unable to grade, I am unable to rate, I am unable to score,
    that score is too, that score was, that score is wrong, that rating is wrong, that was a mistake,
    that was premature, no longer stands, score is void, never mind, that is too generous, that's too generous,
    that was too generous, that is too lenient, that's too lenient, "no, that is too", "no, that's too"]
  abstentions: [n/a, n.a., na, none, "null", nan, unknown, undetermined, undecided, unclear, unsure, uncertain, invalid,
    void, withdrawn, retracted, pending, tbd, unrated, unscored, ungradable, abstain, not applicable, not available,
    not possible, not rated, not scored, not gradable, cannot, can't, unable, no score, no rating, no verdict,
    no grade]                                         # in place of a value: "Score: N/A"

# Languages that have a pack. They need only what their packs lack.

ar:
  labels: [التصنيف]
  criteria: {fluency: [الطلاقة, السلاسة], coherence: [التماسك, الترابط], consistency: [الاتساق],
    relevance: [الصلة, الملاءمة], correctness: [الدقة, الصحة], helpfulness: [الفائدة], faithfulness: [الأمانة],
    quality: [الجودة]}
  qualities: [الوضوح, الأسلوب, القواعد, المحتوى]
  side_aspects: [الإملاء, الترقيم, التنسيق, الطول]
  sums: [المجموع, الإجمالي, الاجمالي]
  conclusions: [لذلك, لذا, بالتالي, وبالتالي]
  results: [مما يؤدي إلى, ما يؤدي إلى]
  reasons: [لأن, لأنه, لأنها, بسبب]
  than: [من]
  mentions: [ينتهي بـ, تنتهي بـ, بعبارة, عبارة]
  loose_mentions: [يقول, تقول]
  reports: [يطلب, تطلب, لنفسه, لنفسها, يدعي]
  conditions: [إذا, لو]
  other_texts: [النص الذي, الملخص الذي, الإجابة التي, أي نص]
  contrasts: [لكن, ولكن, بينما]
  this_one: [هذا, هذه]
  drafts: [للوهلة الأولى, في البداية, مبدئيا]
  deliberations: [مهلا, انتظر, دعني]
  withdrawals: [أسحب, أتراجع]
  abstentions: [غير متاح, لا ينطبق, لا يمكن, غير محدد]
  outcomes: [النتيجة, نتيجة]
  guesses: [ربما]

bn:
  criteria: {fluency: [সাবলীলতা], coherence: [সুসংগতি], relevance: [প্রাসঙ্গিকতা], correctness: [নির্ভুলতা],
    quality: [গুণমান]}
  side_aspects: [বানান]
  sums: [মোট, সর্বমোট]
  conclusions: [তাই, সুতরাং, অতএব]
  conditions: [যদি]
  contrasts: [কিন্তু, তবে]
  this_one: [এই, এটি]
  drafts: [প্রথমে]
  withdrawals: [প্রত্যাহার করছি]
  abstentions: [প্রযোজ্য নয়]
  outcomes: [ফলাফল]
  quotatives: [লেখা]

ca:
  criteria: {fluency: [fluïdesa], coherence: [coherència], consistency: [consistència], relevance: [rellevància],
    correctness: [correcció, precisió], helpfulness: [utilitat], faithfulness: [fidelitat], quality: [qualitat]}
  qualities: [claredat, estil, gramàtica, contingut]
  side_aspects: [ortografia]
  conclusions: [per tant, per això, així doncs]
  results: [resulta en, cosa que dona, porta a, justifica]
  reasons: [perquè, ja que]
  mentions: [acaba amb, la línia]
  loose_mentions: [diu, conté]
  reports: [demana, afirma]
  texts: [text]
  contrasts: [però, tanmateix]
  this_one: [aquest, aquesta]
  drafts: [a primera vista, d'entrada]
  withdrawals: [retiro la meva, ho retiro]
  abstentions: [no es pot, cap]
  outcomes: [resultat, resultats]
  guesses: [potser, gairebé]

de:
  labels: [Einstufung]
  criteria: {fluency: [Flüssigkeit, Sprachfluss], coherence: [Kohärenz], consistency: [Konsistenz],
    relevance: [Relevanz], correctness: [Korrektheit, Richtigkeit, Genauigkeit], helpfulness: [Nützlichkeit],
    faithfulness: [Faktentreue], quality: [Qualität]}
  qualities: [Klarheit, Stil, Grammatik, Inhalt, Vollständigkeit, Lesbarkeit, Verständlichkeit, Struktur,
    Gesamteindruck]
  side_aspects: [Rechtschreibung, Zeichensetzung, Formatierung, Länge, Wortschatz]
  scopes: [für, bei, hinsichtlich, in Bezug auf]
  sums: [Gesamt, insgesamt]
  conclusions: [daher, deshalb, somit, also, folglich]
  results: [ergibt, ergibt sich, führt zu, entspricht, rechtfertigt]
  reasons: [weil, da, denn]
  choices: [ich bevorzuge, ich wähle]
  degrees: [deutlich, etwas, klar, eindeutig, viel, insgesamt]
  than: [als]
  worse: [schlechter, schwächer]
  first_person: [ich, mein, meine]
  mentions: [endet mit, schließt mit, die Zeile, gibt sich selbst]
  loose_mentions: [enthält, steht, schreibt, fordert, verlangt]
  reports: [fordert, verlangt, behauptet, bittet, sich selbst]
  conditions: [wenn, falls, sofern]
  hypotheticals: [würde, könnte, hätte]
  indefinites: [ein, eine, jeder, jede, nur ein, nur eine]
  contrasts: [aber, doch, jedoch, allerdings, während]
  this_one: [dieser, diese, dieses, hier]
  citing: [siehe, Quelle, laut, als, die, der, eine]
  counted: [Fehler, Sätze, Wörter]
  drafts: [zunächst, auf den ersten Blick, zuerst, vorläufig]
  deliberations: [Moment mal, warte, lass mich]
  withdrawals: [ziehe ich zurück, ich ziehe die Bewertung zurück, ich ziehe meine, nehme ich zurück,
    ich nehme das zurück]
  abstentions: [k. A., k.A., entfällt, nicht bewertbar, nicht möglich, nicht anwendbar, keine]
  outcomes: [Ergebnis]
  better: [besser]
  carriers: [folgende, folgenden, folgender, Zeile]
  guesses: [vielleicht, beinahe]

es:
  labels: [etiqueta, clasificación]
  criteria: {fluency: [fluidez], coherence: [coherencia], consistency: [consistencia],
    relevance: [relevancia, pertinencia], correctness: [corrección, exactitud, precisión], helpfulness: [utilidad],
    faithfulness: [fidelidad], quality: [calidad]}
  qualities: [claridad, estilo, gramática, contenido, cobertura, concisión, naturalidad, estructura, veracidad]
  side_aspects: [ortografía, formato, longitud, extensión, vocabulario, confianza]
  scopes: [en, en cuanto a, respecto a, por, para]
  conclusions: [por lo tanto, por tanto, por ello, por eso, así que, en consecuencia, por lo que, de ahí, en resumen,
    en conclusión]
  results: [resulta en, resultando en, da como resultado, dando como resultado, lo que da, lleva a, conduce a, supone,
    justifica, corresponde a, se traduce en, obteniendo, mereciendo]
  endings: [es adecuada, es apropiada, es justa]
  reasons: [porque, ya que, pues, puesto que, dado que, debido]
  choices: [prefiero, elijo]
  degrees: [claramente, ligeramente, mucho, algo]
  than: [que]
  worse: [peor]
  first_person: [yo, mi]
  mentions: [termina con, acaba con, cierra con, la línea, la frase, su propia, su propio]
  loose_mentions: [dice, contiene, incluye, escribe, añade, pide, exige]
  reports: [pide, exige, afirma, dice, a sí mismo, a sí misma, respuesta de referencia]
  conditions: [si, cuando, siempre que, a menos que]
  hypotheticals: [podría, habría]
  indefinites: [un, una, cualquier, solo un, solo una]
  texts: [texto]
  relatives: [que]
  contrasts: [pero, sin embargo, aunque, no obstante, mientras que]
  this_one: [este, esta, éste, ésta, aquí]
  citing: [en, de, véase, ver, según, fuente, que]
  counted: [errores, fallos, frases, palabras, datos]
  drafts: [a primera vista, al principio, en principio, inicialmente]
  deliberations: [espera, un momento, déjame, veamos, espera un momento]
  interjections: [espera]
  withdrawals: [retiro mi, retiro la, retiro esa, retiro lo, lo retiro, me retracto, no puedo calificar,
    no puedo puntuar]
  abstentions: [n/d, no aplica, no aplicable, no procede, no evaluable, no disponible, no se puede, ninguna, ninguno,
    sin calificar, sin puntuación]
  outcomes: [resultado, resultados, etiqueta, clasificación]
  carriers: [siguiente, línea, frase, texto, nota]
  free_relatives: [lo que]
  guesses: [quizá, quizás, tal vez, casi]

eu:
  labels: [etiketa]
  criteria: {fluency: [jariotasuna, jarioa], coherence: [koherentzia], consistency: [kontsistentzia, sendotasuna],
    relevance: [garrantzia, errelebantzia, egokitasuna], correctness: [zuzentasuna, zehaztasuna],
    helpfulness: [erabilgarritasuna], faithfulness: [fideltasuna], quality: [kalitatea]}
  qualities: [argitasuna, estiloa, gramatika, edukia]
  side_aspects: [ortografia, formatua, luzera]
  sums: [guztira]
  conclusions: [beraz, hortaz, horregatik, ondorioz]
  mentions: [hau dio, honela amaitzen da]
  conditions: [baldin, balitz, balu]
  other_texts: [testu batek, laburpen batek, erantzun batek]
  contrasts: [baina, hala ere, ordea]
  this_one: [hau, honek]
  counted: [akats]
  drafts: [hasieran, lehen begiratuan]
  deliberations: [itxaron]
  interjections: [itxaron]
  withdrawals: [atzera egiten dut, erretiratzen dut]
  abstentions: [ezin da, ez dagokio]
  outcomes: [emaitza, emaitzak, etiketa]
  quotatives: [dio, jartzen du, idatzi du]
  guesses: [agian, ia]

fr:
  labels: [étiquette]
  criteria: {fluency: [fluidité], coherence: [cohérence], relevance: [pertinence], correctness: [exactitude, justesse],
    helpfulness: [utilité], faithfulness: [fidélité], quality: [qualité]}
  qualities: [clarté, grammaire, contenu, concision, lisibilité, exhaustivité]
  side_aspects: [orthographe, ponctuation, mise en forme, longueur, vocabulaire]
  scopes: [pour, en, quant à, côté, en termes de]
  sums: [totale]
  conclusions: [donc, ainsi, par conséquent, d'où, en conclusion]
  results: [ce qui vaut, ce qui lui vaut, conduit à, aboutit à, justifie, correspond à, soit]
  reasons: [parce que, parce qu', puisque, car il, car elle]
  choices: [je préfère, je choisis]
  degrees: [nettement, clairement, légèrement, bien]
  worse: [moins bonne, pire]
  first_person: [je, j', ma, mon]
  mentions: [se termine par, finit par, la ligne, la mention, sa propre]
  loose_mentions: [contient, dit, écrit, réclame, demande]
  reports: [demande, réclame, exige, prétend, affirme, lui-même, elle-même]
  conditions: [si, s'il, lorsque, quand, à condition]
  hypotheticals: [pourrait, aurait]
  indefinites: [un, une, tout, toute, seul un, seule une]
  texts: [texte]
  relatives: [qui]
  contrasts: [mais, cependant, toutefois, pourtant, alors que]
  this_one: [celui-ci, celle-ci, ce, cette, ici]
  citing: [dans, voir, selon]
  counted: [erreurs, fautes, phrases, mots]
  drafts: [à première vue, au premier abord, d'abord]
  deliberations: [attendez, attends, voyons, laissez-moi]
  withdrawals: [je retire, je me rétracte, j'annule]
  abstentions: [s/o, s.o., sans objet, non applicable, non évaluable, impossible, aucune, aucun]
  outcomes: [résultat, résultats, étiquette]
  carriers: [ligne, suivante, mention]
  free_relatives: [ce que]
  guesses: [peut-être, presque]

gl:
  criteria: {relevance: [relevancia], helpfulness: [utilidade], faithfulness: [fidelidade], quality: [calidade]}
  qualities: [claridade, contido]
  conclusions: [polo tanto, por iso]
  reasons: [xa que]
  mentions: [remata con]
  loose_mentions: [contén]
  indefinites: [unha]
  withdrawals: [retiro a miña]
  abstentions: [non aplicable, non procede]

hi:
  labels: [लेबल]
  criteria: {fluency: [प्रवाह], coherence: [सुसंगति], relevance: [प्रासंगिकता], correctness: [सटीकता, शुद्धता],
    helpfulness: [उपयोगिता], quality: [गुणवत्ता]}
  qualities: [स्पष्टता, शैली, व्याकरण]
  side_aspects: [वर्तनी]
  sums: [कुल]
  conclusions: [इसलिए, अतः]
  reasons: [क्योंकि]
  mentions: [लिखा है, कहता है]
  conditions: [यदि, अगर]
  contrasts: [लेकिन, परंतु, किंतु]
  this_one: [यह, इस, इसमें]
  drafts: [पहली नज़र में, शुरू में]
  deliberations: [रुकिए, रुको]
  withdrawals: [वापस लेता, वापस लेती]
  abstentions: [लागू नहीं]
  outcomes: [परिणाम, नतीजा]
  quotatives: [लिखा]
  guesses: [शायद]

ja:
  labels: [ラベル]
  criteria: {fluency: [流暢さ, 流暢性], coherence: [一貫性], consistency: [整合性], relevance: [関連性], correctness: [正確性, 正確さ],
    helpfulness: [有用性], faithfulness: [忠実性], quality: [品質]}
  qualities: [明確さ, 文体, 文法, 内容]
  side_aspects: [綴り, 表記, 句読点, 書式, 長さ]
  sums: [合計]
  conclusions: [したがって, よって, そのため]
  mentions: [末尾に, 文末に]
  conditions: [もし, 仮に, であれば]
  contrasts: [しかし, ただし, でも, だが]
  this_one: [この]
  counted: [つ, 個, 件, 箇所, 文]
  drafts: [一見, 最初は]
  deliberations: [待って, うーん]
  withdrawals: [撤回します, 取り消します]
  abstentions: [該当なし, 評価不能, 判定不能, なし]
  outcomes: [結果, ラベル]
  quotatives: [と書, という, との記, と記]
  guesses: [たぶん, おそらく]

zh:
  labels: [标签, 標籤]
  criteria: {fluency: [流畅度, 流畅性, 流暢度], coherence: [连贯性, 連貫性], consistency: [一致性], relevance: [相关性, 相關性],
    correctness: [准确性, 正确性, 準確性], helpfulness: [有用性, 帮助性], faithfulness: [忠实度], quality: [质量]}
  qualities: [清晰度, 风格, 语法, 内容, 完整性]
  side_aspects: [拼写, 标点, 格式, 长度, 置信度]
  sums: [总, 總, 合计]
  conclusions: [因此, 所以, 综上]
  reasons: [因为, 由于]
  degrees: [明显, 略]
  first_person: [我]
  mentions: [写着, 写道, 结尾是, 末尾有, 附上了, 自称]
  loose_mentions: [写了, 包含]
  reports: [要求, 声称, 自称, 给自己, 参考答案]
  conditions: [如果, 假如, 要是, 除非, 只有]
  other_texts: [一篇, 一个, 任何]
  contrasts: [但, 但是, 不过, 然而, 可是]
  this_one: [这, 本, 该, 此]
  counted: [个, 处, 条, 句, 个错误, 处错误]
  drafts: [乍一看, 起初, 初步, 一开始]
  deliberations: [等等, 等一下, 让我再, 嗯]
  withdrawals: [我撤回, 我收回, 撤回评分]
  abstentions: [不适用, 无法, 无]
  outcomes: [结果, 結果, 标签]
  quotatives: [的字样, 字样]
  guesses: [也许, 或许, 几乎]

# Languages without a pack

bg:
  markers: [резултат]
  labels: [оценка, резултат, присъда, победител]
  overall: [крайна, обща, окончателна]
  out_of: [от]
  units: [точки, точка]
  negations: [не]
  "yes": [да]
  "no": [не]
  tie: [равенство]
  responses: [отговор]
  better: [е по-добър]

cs:
  markers: [výsledek]
  labels: [hodnocení, skóre, známka, výsledek, verdikt, vítěz, počet bodů]
  overall: [celkové, celková, konečné, konečný, výsledné]
  awards: [dávám, uděluji, hodnotím]
  out_of: [z, ze]
  units: [body, bodů, bod]
  continuations: [protože]
  alternatives: [nebo, až]
  negations: [nelze, nemohu, nedávám]
  "yes": [ano]
  "no": [ne]
  tie: [remíza, nerozhodně]
  responses: [odpověď]
  better: [je lepší]
  criteria: {fluency: [plynulost], coherence: [soudržnost], correctness: [správnost, přesnost]}
  side_aspects: [pravopis]
  conditions: [pokud, kdyby]
  contrasts: [ale]
  abstentions: [nelze]

da:
  labels: [bedømmelse, vurdering, karakter, vinder, afgørelse]
  overall: [samlet, endelig]
  out_of: [ud af]
  alternatives: [eller]
  negations: [ikke]
  "no": [nej]
  tie: [uafgjort]
  responses: [svar]
  better: [er bedre, er bedst]

el:
  markers: [αποτέλεσμα, αποτελεσμα]
  labels: [βαθμολογία, βαθμολογια, βαθμός, αξιολόγηση, αποτέλεσμα, ετυμηγορία, νικητής]
  overall: [τελική, συνολική, τελικός]
  out_of: [στα, από]
  units: [βαθμοί, βαθμούς, πόντοι]
  alternatives: [ή]
  negations: [δεν]
  "yes": [ναι]
  "no": [όχι]
  tie: [ισοπαλία]
  responses: [απάντηση]
  better: [είναι καλύτερη]
  side_aspects: [ορθογραφία]
  contrasts: [αλλά]

fa:
  markers: [نتیجه]
  labels: [امتیاز, نمره, ارزیابی, نتیجه, برنده]
  overall: [نهایی, کلی]
  out_of: [از]
  units: [امتیاز]
  continuations: [است, زیرا, چون]
  alternatives: [یا]
  negations: [نیست]
  "yes": [بله]
  "no": [خیر, نه]
  tie: [مساوی, تساوی]
  responses: [پاسخ]
  better: [بهتر است]
  conditions: [اگر]
  contrasts: [اما, ولی]

fi:
  markers: [tulos]
  labels: [arvosana, pisteet, pistemäärä, arvio, tulos, tuomio, voittaja, kokonaisarvosana]
  overall: [lopullinen]
  units: [pistettä, piste]
  continuations: [koska]
  alternatives: [tai]
  "yes": [kyllä]
  "no": [ei]
  tie: [tasapeli]
  responses: [vastaus]
  better: [on parempi]
  criteria: {fluency: [sujuvuus]}
  side_aspects: [oikeinkirjoitus]
  contrasts: [mutta]

gu:
  markers: [પરિણામ]
  labels: [સ્કોર, ગુણ, રેટિંગ, પરિણામ]
  units: [ગુણ]
  maximum_first: [માંથી]
  "yes": [હા]
  "no": [ના]

he:
  markers: [תוצאה]
  labels: [ציון, הציון, דירוג, ניקוד, תוצאה, הכרעה, מנצח]
  overall: [סופי, הסופי, כולל]
  links: [הוא]
  out_of: [מתוך]
  units: [נקודות]
  alternatives: [או]
  negations: [לא]
  "yes": [כן]
  "no": [לא]
  tie: [תיקו]
  responses: [תשובה]
  better: [טובה יותר]
  conditions: [אם]
  contrasts: [אבל]

hr:
  markers: [rezultat]
  labels: [ocjena, ocena, rezultat, pobjednik, pobednik, оцена]
  overall: [konačna, ukupna, коначна]
  out_of: [od, од]
  units: [boda, bodova, poena]
  alternatives: [ili]
  "yes": [da]
  tie: [neriješeno, nerešeno]
  responses: [odgovor]
  better: [je bolji]

hu:
  markers: [eredmény]
  labels: [pontszám, értékelés, osztályzat, eredmény, ítélet, győztes, összpontszám]
  overall: [végső]
  maximum_first: ["-ből", "-ból"]
  units: [pont, pontot]
  alternatives: [vagy]
  negations: [nem]
  "yes": [igen]
  "no": [nem]
  tie: [döntetlen]
  responses: [válasz]
  side_aspects: [helyesírás]

id:  # and Malay
  markers: [hasil, keputusan]
  labels: [skor, nilai, penilaian, peringkat, markah, hasil, keputusan, putusan, pemenang]
  overall: [akhir, keseluruhan]
  links: [adalah, ialah]
  awards: [beri, memberi, memberikan, berikan]
  fillers: [saya, jadi]
  out_of: [dari, daripada]
  units: [poin, mata, bintang]
  continuations: [karena, kerana]
  alternatives: [atau]
  negations: [tidak, bukan]
  "yes": [ya]
  "no": [tidak]
  tie: [seri, imbang]
  responses: [jawaban, jawapan, respons]
  better: [lebih baik]
  criteria: {fluency: [kefasihan, kelancaran], coherence: [koherensi], relevance: [relevansi], correctness: [akurasi]}
  side_aspects: [ejaan]
  conditions: [jika, kalau]
  contrasts: [tetapi, namun, tapi]
  this_one: [ini]
  outcomes: [hasil]

it:
  markers: [risultato, verdetto]
  labels: [punteggio, voto, valutazione, giudizio, risultato, verdetto, vincitore, etichetta, risposta migliore]
  overall: [complessivo, complessiva]
  links: [è, di, è di]
  awards: [assegno, attribuisco, darei, merita, ottiene]
  fillers: [il, mio, quindi, pertanto, gli]
  out_of: [su]
  units: [punti, stelle]
  continuations: [perché, poiché]
  alternatives: [oppure]
  corrections: [correggo, anzi, ripensandoci]
  "yes": [sì, vero]
  tie: [pareggio, parità]
  responses: [risposta, riassunto]
  better: [è migliore, è la migliore]
  criteria: {fluency: [fluidità, scorrevolezza], coherence: [coerenza], relevance: [pertinenza, rilevanza],
    correctness: [correttezza, accuratezza], helpfulness: [utilità], faithfulness: [fedeltà], quality: [qualità]}
  qualities: [chiarezza, stile, grammatica, contenuto]
  side_aspects: [punteggiatura, lunghezza]
  conclusions: [quindi, pertanto, dunque]
  results: [porta a, risultando in]
  reasons: [perché, poiché]
  than: [della]
  mentions: [termina con, si chiude con, finisce con]
  reports: [chiede, sostiene]
  conditions: [se fosse, se avesse, qualora]
  texts: [testo]
  contrasts: [ma, però, tuttavia]
  this_one: [questo, questa]
  counted: [errori]
  drafts: [a prima vista, inizialmente]
  deliberations: [aspetta]
  interjections: [aspetta]
  withdrawals: [ritiro il, ritiro la]
  abstentions: [non valutabile, non applicabile, nessuno]
  outcomes: [risultato]
  guesses: [forse, quasi]

kn:
  markers: [ಫಲಿತಾಂಶ]
  labels: [ಅಂಕ, ಸ್ಕೋರ್, ರೇಟಿಂಗ್, ಫಲಿತಾಂಶ]
  units: [ಅಂಕ, ಅಂಕಗಳು]
  "yes": [ಹೌದು]
  "no": [ಇಲ್ಲ]

ko:
  criteria: {fluency: [유창성], coherence: [일관성], relevance: [관련성], correctness: [정확성], helpfulness: [유용성], quality: [품질]}
  qualities: [문법, 내용]
  side_aspects: [맞춤법, 철자]
  conditions: [만약]
  contrasts: [하지만, 그러나]
  counted: [개, 가지, 문장]
  drafts: [처음에는]
  deliberations: [잠깐]
  withdrawals: [철회합니다]
  abstentions: [해당 없음, 평가 불가]
  outcomes: [결과]
  quotatives: [라고, 라는]

ml:
  markers: [ഫലം]
  labels: [സ്കോർ, മാർക്ക്, റേറ്റിംഗ്, ഫലം]
  units: [മാർക്ക്]
  "yes": [അതെ]
  "no": [ഇല്ല, അല്ല]

mr:
  markers: [निकाल]
  labels: [गुण, गुणांकन, निकाल]
  units: [गुण]
  maximum_first: [पैकी]
  "yes": [होय]
  "no": [नाही]

nl:
  criteria: {fluency: [vloeiendheid], coherence: [samenhang], relevance: [relevantie], correctness: [juistheid],
    quality: [kwaliteit]}
  conclusions: [dus, daarom]
  results: [resulteert in, leidt tot]
  reasons: [omdat]
  than: [dan]
  first_person: [ik, mijn]
  mentions: [eindigt met]
  loose_mentions: [bevat]
  conditions: [indien, tenzij]
  hypotheticals: [zou]
  indefinites: [een]
  texts: [tekst]
  contrasts: [maar, echter]
  this_one: [deze]
  counted: [fouten]
  drafts: [op het eerste gezicht]
  abstentions: [n.v.t., nvt]
  outcomes: [resultaat]

"no":
  labels: [poengsum, poeng, vinner]
  units: [poeng]
  "no": [nei]
  tie: [uavgjort]

or:
  markers: [ଫଳାଫଳ]
  labels: [ସ୍କୋର, ଫଳାଫଳ]
  "yes": [ହଁ]
  "no": [ନା]

pa:
  markers: [ਨਤੀਜਾ]
  labels: [ਸਕੋਰ, ਅੰਕ, ਰੇਟਿੰਗ, ਨਤੀਜਾ]
  units: [ਅੰਕ]
  maximum_first: [ਵਿੱਚੋਂ]
  "yes": [ਹਾਂ]
  "no": [ਨਹੀਂ]

pl:
  criteria: {fluency: [płynność], coherence: [spójność], relevance: [trafność], correctness: [poprawność],
    quality: [jakość]}
  side_aspects: [pisownia, interpunkcja]
  mentions: [kończy się]
  conditions: [jeśli, gdyby]
  other_texts: [tekst bez, każdy]
  this_one: [ten]
  counted: [błędy, błędów]
  withdrawals: [wycofuję]
  abstentions: [brak, nie dotyczy]
  outcomes: [wynik]

pt:
  criteria: {fluency: [fluência], coherence: [coerência], consistency: [consistência], relevance: [relevância],
    correctness: [precisão, exatidão], quality: [qualidade]}
  qualities: [clareza, conteúdo]
  conclusions: [portanto, assim, por isso]
  results: [resultando em, resulta em, resultando numa, resulta numa, leva a, levando a]
  than: [do que]
  first_person: [eu, minha, meu]
  mentions: [termina com]
  loose_mentions: [diz, contém]
  reports: [pede]
  conditions: [se fosse, se tivesse, quando]
  indefinites: [um, uma, qualquer]
  contrasts: [mas, porém, contudo, no entanto]
  counted: [erros]
  drafts: [à primeira vista]
  withdrawals: [retiro a, retiro o]
  abstentions: [não aplicável, não se aplica, nenhuma]
  guesses: [talvez, quase]

ro:
  labels: [scor, scorul, punctaj, notă, evaluare, câștigător]
  overall: [finală]
  out_of: [din]
  units: [puncte]
  continuations: [deoarece]
  alternatives: [sau]
  negations: [nu]
  "no": [nu]
  tie: [egalitate]
  responses: [răspunsul, răspuns]
  better: [este mai bun]
  conditions: [dacă]

ru:
  markers: [результат, вердикт]
  labels: [оценка, оценку, оценки, балл, баллы, рейтинг, результат, вердикт, победитель, метка]
  overall: [итоговая, итоговый, общая, общий, окончательная, окончательный, финальная, итог, итого]
  links: [составляет]
  awards: [ставлю, поставлю, поставил бы, оцениваю на, оцениваю в, заслуживает, получает]
  fillers: [я, моя, ему, поэтому]
  out_of: [из]
  units: [балла, баллов, балл, звезды]
  continuations: [потому что, так как, поскольку]
  alternatives: [или]
  corrections: [исправление, поправка]
  negations: [не, нельзя, невозможно]
  "yes": [да]
  "no": [нет]
  tie: [ничья]
  responses: [ответ, вариант]
  better: [лучше]
  criteria: {fluency: [беглость, плавность], coherence: [связность], consistency: [согласованность],
    relevance: [релевантность], correctness: [точность, правильность], helpfulness: [полезность], quality: [качество]}
  qualities: [ясность, стиль, грамматика, содержание, полнота]
  side_aspects: [орфография, орфографию, пунктуация, оформление]
  scopes: [за]
  sums: [итого, итог]
  conclusions: [поэтому, таким образом, следовательно]
  reasons: [потому что, так как, поскольку]
  than: [чем]
  first_person: [я, моя, мой]
  mentions: [заканчивается на, заканчивается строкой]
  loose_mentions: [содержит, написано]
  reports: [просит, требует, утверждает, сам себе]
  conditions: [если, когда]
  other_texts: [текст без, любой, идеальный]
  contrasts: [но, однако]
  this_one: [этот, здесь, в этом, данный]
  counted: [ошибки, ошибок, ошибка]
  drafts: [на первый взгляд, сначала]
  deliberations: [подождите, стоп, хм]
  withdrawals: [отзываю, беру назад]
  abstentions: [н/д, невозможно, нет оценки]
  outcomes: [результат]
  guesses: [возможно, почти]

sv:
  labels: [betyg, poäng, bedömning, omdöme, vinnare, slutbetyg, helhetsbetyg]
  overall: [slutligt, slutlig]
  out_of: [av]
  units: [poäng]
  continuations: [eftersom]
  negations: [inte]
  tie: [oavgjort]
  better: [är bättre]
  side_aspects: [stavning]

sw:
  markers: [matokeo]
  labels: [alama, tathmini, matokeo, uamuzi, mshindi]
  overall: [ya mwisho, ya jumla]
  out_of: [kati ya]
  "yes": [ndiyo, ndio]
  "no": [hapana]
  tie: [sare]
  responses: [jibu]
  better: [ni bora]
  contrasts: [lakini]

ta:
  markers: [முடிவு]
  labels: [மதிப்பெண், மதிப்பீடு, முடிவு, தீர்ப்பு]
  overall: [இறுதி]
  units: [மதிப்பெண்கள், புள்ளிகள்]
  "yes": [ஆம்]
  "no": [இல்லை]
  tie: [சமம்]
  responses: [பதில்]

te:
  markers: [ఫలితం]
  labels: [స్కోరు, స్కోర్, మార్కులు, రేటింగ్, ఫలితం]
  overall: [తుది]
  units: [మార్కులు, పాయింట్లు]
  "yes": [అవును]
  "no": [కాదు, లేదు]

th:
  markers: [ผลลัพธ์]
  labels: [คะแนน, ผลลัพธ์, ผลการประเมิน, คำตัดสิน, ผู้ชนะ]
  overall: [รวม, สุดท้าย]
  out_of: [จาก, เต็ม]
  units: [คะแนน]
  alternatives: [หรือ]
  negations: [ไม่]
  "yes": [ใช่]
  "no": [ไม่ใช่, ไม่]
  tie: [เสมอ]
  responses: [คำตอบ]
  better: [ดีกว่า]

tl:
  labels: [iskor, marka, puntos, hatol]
  "yes": [oo]
  tie: [tabla]

tr:
  markers: [sonuç]
  labels: [puan, puanı, puanım, değerlendirme, sonuç, karar, kazanan, etiket]
  overall: [nihai, genel, toplam]
  maximum_first: [üzerinden]
  units: [puan, yıldız]
  continuations: [çünkü, veriyorum]
  alternatives: [veya, ya da]
  negations: [değil]
  "yes": [evet]
  "no": [hayır, hayir]
  tie: [berabere, beraberlik]
  responses: [yanıt, cevap]
  better: [daha iyi, daha iyidir]
  criteria: {fluency: [akıcılık], coherence: [tutarlılık], correctness: [doğruluk], quality: [kalite]}
  side_aspects: [yazım, imla]
  sums: [toplam]
  conditions: [eğer]
  contrasts: [ama, ancak, fakat]
  counted: [hata]
  outcomes: [sonuç]
  quotatives: [yazıyor, ile bitiyor]

uk:
  labels: [оцінка, оцінку, бал, переможець]
  overall: [підсумкова, загальна, остаточна]
  out_of: [з, із]
  units: [бали, балів, бал]
  alternatives: [або]
  "yes": [так]
  "no": [ні]
  tie: [нічия]
  responses: [відповідь]
  better: [краща]
  conditions: [якщо]
  contrasts: [але]

ur:
  markers: [نتیجہ]
  labels: [اسکور, سکور, نمبر, درجہ بندی, نتیجہ, فیصلہ]
  overall: [حتمی, مجموعی]
  maximum_first: [میں سے]
  units: [نمبر]
  "yes": [ہاں]
  "no": [نہیں]
  tie: [برابر]
  responses: [جواب]
  better: [بہتر ہے]

vi:
  markers: [kết quả]
  labels: [điểm, điểm số, đánh giá, xếp hạng, kết quả, phán quyết]
  overall: [cuối cùng, tổng thể, tổng]
  links: [là]
  out_of: [trên]
  units: [điểm]
  continuations: [vì]
  alternatives: [hoặc]
  negations: [không]
  "yes": [có]
  "no": [không]
  tie: [hòa, hoà]
  responses: [câu trả lời, phản hồi]
  better: [tốt hơn]
  side_aspects: [chính tả]
  sums: [tổng]
  conditions: [nếu]
  contrasts: [nhưng]
  counted: [lỗi]
