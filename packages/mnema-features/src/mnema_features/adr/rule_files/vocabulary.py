"""The English words by which a rule is told from a description."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Verbs that seldom begin a sentence unless it is a command.
VERBS = word_set(
    """
    accept adhere add adopt aim align allow analyze annotate append apply ask assert assess assign
    assume attach avoid be begin break bump catch centralize choose cite clarify collapse combine
    confirm conform consider consolidate consult convert cover create declare decompose define
    delegate delete deprecate derive describe destructure disable discuss distinguish do drop edit
    eliminate embed emit employ enable enforce ensure establish examine exclude explain expose
    extend extract fail fulfill favor favour find follow gather generate give guard handle hide
    identify ignore implement include inherit initialize inject inspect introduce invoke isolate
    justify keep lead leave let limit locate look maintain make mention migrate mimic minimise
    minimize modify move normalize obtain omit organise organize override pass pick pin place prefer
    prefix preserve prevent prioritise prioritize promote propagate propose provide put raise reach
    rebase rebuild reduce refactor regenerate register reject rely remember remove rename replace
    reproduce rerun resolve respect restrict reuse rewrite run sanitize say send separate simplify
    skip specify split squash stay stick stop strive submit suppress tell think throw treat trust
    try understand update use utilize validate verify wait wrap write
    """
)
# These begin a description as often, as in "Test files mirror the sources".
VERBS_OR_NOUNS = word_set(
    """
    base build cache call change check clean close comment commit copy default design document
    exercise export fix flag focus format forward gate group import indent inline install label
    limit link lint list log map mark match merge mirror mock model name open order parse plan push
    question quote read record reference release report request return review route scope search set
    share show sign sort start state store structure surface tag target test track type work
    """
)
# What follows a command's verb, and would not follow a noun.
OBJECTS = word_set(
    """
    a all an any both each every existing it its new on only or and out that the their them these
    this those to up your what why how whether from with for in at directly code
    """
)
FINITE_VERBS = word_set(
    """
    is are was were has have can will may does uses use lives live runs run contains contain
    provides provide mirrors mirror includes include depends depend follows follow requires require
    go goes
    """
)
OPENERS = re.compile(
    r"(?:(?:always|only|please|also|then|first|instead|otherwise|just|and|but|so|to|now|still"
    r"|(?!apply|rely)\w+ly|we(?= (?:use|keep|follow|favou?r|avoid|write|do not|don't))),? )+"
)
CONDITION = re.compile(
    r"(?:when(?:ever)?|if|before|after|while|unless|once|until|for|in|inside|within|on|during"
    r"|where(?:ver)?|to|with|as|by default|at|outside)\b(?! (?:particular|general|short|example)$)"
)
# A heading or lead-in that says when what follows applies.
OCCASION = re.compile(
    r"(?i)\b(?:when(?:ever)?|if|before|after|while|unless|pre-?(?:commit|push|pr|submit) check)"
)
FINISHING = re.compile(
    r"(?i)\b(?:before|prior to) (?:you |every |each |any |an? |the |creating an? |opening an? )*"
    r"(?:commit|push|submit|finish|finaliz|merg|complet|send|hand|PR\b|pull request)"
    r"|\bafter (?:making |any |all |every |each |your )+(?:code )?(?:change|edit)s?\b(?! (?:to|in))"
    r"|\bpre-?(?:commit|push|pr|submit) check"
)
ACTIVITY = re.compile(
    r"(?i)(?!string|getting|contributing|writing code$|working (?:here|\w+ this))"
    r"\w{2,}ing (?!and |strategy|philosophy|requirements|system|\()[^&/]*$"
)
RESTRICTING = re.compile(
    r"(?i)\b(?:approval|ask(?:ing)?|permission|confirm\w*|consent|reject\w*|out of scope"
    r"|refrain|without|unless|only (?:if|when|with|after)|optional|caution|danger\w*|restricted"
    r"|stop|red flags|smells|violations|can'?not|can't|won't|stay away|steer clear)\b"
)
BAN = re.compile(r"(?:never|do not|don'?t|avoid|forbidden|no(?! (?:need|one|longer|matter)\b))\b")
DUTY = re.compile(
    r"(?<!that )(?<!which )(?<!who )(?<!n't )(?<!not )(?<!no )"
    r"\b(?:must|shall|(?<!will )(?<!likely )(?<!may )(?:needs?|ha(?:ve|s)) to"
    r"|should(?! (?:that|you|be able|be auto\w+)\b)"
    r"(?! (?:then|see|look|now|already|work|show|print)\b)|make sure|be sure"
    r"|(?:is|are) (?:strictly |strongly )?(?:mandatory|forbidden|prohibited|banned|preferred"
    r"|discouraged|not allowed|not permitted|required$)|required (?:for|on|in) (?:all|every|new)"
    r"|we (?:prefer|never|always))\b"
)
EMPHASIS = re.compile(r"(?:always|prefer|ensure|only use|use only)\b")
POINTER = re.compile(
    r"(?:see|refer|visit|check out|look at|learn|note|welcome|feel free|thank|let's"
    r"|find (?:more|out)"
    r"|for (?:more|details|example|full|detailed|a full|the full)|use /)"
    r"|.*\bfor (?:more )?details\b"
)
ABOUT_THE_FILE = re.compile(
    r"(?:(?:use )?th(?:is|ese?) (?:file|document|guide|reference|instructions|conventions"
    r"|rules?(?: below)?)"
    r"|use the rules|you are an?)\b"
)
REFERS_BACK = re.compile(
    r"(?i)^(?:(?:it|they|instead|otherwise|then|also|so|in (?:this|that) case|if (?:so|not))\b"
    r"|(?:\S+ ){0,4}(?:these|those|them|their|it|such"
    r"|this(?! (?:repo|project|package|codebase))))\b"
)
# Headings under which a plain statement, such as "Tests end in `.spec.ts`", is a convention.
RULES_HEADING = re.compile(
    r"(?i)\b(?:rules?|conventions?|style|standards?|guidelines?|practices|principles"
    r"|polic(?:y|ies)"
    r"|naming|mandates|constraints|invariants|do'?s|always|must|reminders|preferences|boundaries)\b"
)
CONVENTION = re.compile(
    r"(?!this |examples?\b|e\.g).*\b(?:uses?|only|not|no|all|every|each|naming|named|go(?:es)?"
    r"|over"
    r"|belongs?|lives?|needs?|requires? an?|\w+[_-]?case"
    r"|max(?:imum)?|under \d+|spaces|tabs|quotes)\b"
)
# Headings under which only a rule that insists is one.
DESCRIPTION_HEADING = re.compile(
    r"(?i)\b(?:overview|structure|layout|architecture|commands?|scripts"
    r"|set ?up|installation|stack"
    r"|prerequisites|quick ?start|getting started|troubleshooting|resources|references?|links"
    r"|examples?|key \w+|variables|contents|solutions|debugging|releases?)\b"
    r"|^(?:\w+ )?(?:features|components|usage)$"
)
# In a guide for people, only these parts bear on an agent's work, and not what speaks of the rest.
WORK_HEADING = re.compile(
    r"(?i)\b(?:cod(?:e|ing)|tests?|testing|commits?|pull requests?|PRs?|lint\w*|format\w*|docs"
    r"|documentation|dependenc\w+|security|changelog|changesets?|submitting)\b"
)
FOR_PEOPLE = re.compile(
    r"(?i)\b(?:CLA|licen[sc]e agreement|fork(?:ing)?|click|discord|slack|twitter|contact|be patient"
    r"|be installed|sign up|welcome)\b"
)
GENERAL_LABEL = re.compile(
    r"(?i)\b(?:we|important|notes?|key|general|particular|specifically|also|following|these|details)\b"
)
FORBIDDING_WORDS = re.compile(
    r"\b(?:never|not|no|don ?ts?|avoid|forbidden|prohibited|banned|disallowed|off limits"
    r"|refrain|mistakes|bad|wrong|incorrect|deprecated|discouraged|anti ?patterns?|pitfalls"
    r"|nie(?:mals)?|nicht|verboten|jamais|pas|interdit|nunca|evitar|nao)\b"
)
FORBIDDING_SIGNS = re.compile("[\N{CROSS MARK}\N{NO ENTRY SIGN}\N{NO ENTRY}]")
COMMON_ENGLISH = word_set("the and to of for with is are not use when")
COMMON_ELSEWHERE = word_set(
    """
    und der die das nicht mit für immer nie les des une pour dans pas est toujours jamais los las
    para con que una siempre nunca não com uma sempre della che non het een voor niet och att jest
    """
)
