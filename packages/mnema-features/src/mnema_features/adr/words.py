"""What decision records call things, in the main European languages. All patterns are folded."""

import re
import unicodedata

ASCII_LETTERS = str.maketrans({"ł": "l", "ø": "o", "æ": "ae", "ð": "d", "þ": "th"})


def fold(text: str) -> str:
    """A text in lower case, without accents."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().translate(ASCII_LETTERS))
    return "".join(char for char in decomposed if unicodedata.category(char) not in ("Mn", "Cf"))


def bare(text: str) -> str:
    """The folded words and numbers of a text, one space apart, without punctuation."""
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


def _any_of(*lines: str) -> re.Pattern[str]:
    """A pattern for any of some alternatives, as whole words."""
    return re.compile(rf"\b(?:{'|'.join(lines)})\b")


# Labels, headings and file names.
STATUS = _any_of(
    "(?:adr |decision |current )?status|state|statut|etat|estado|estatus|situacao|stato|stan",
    "zustand|toestand|tila|stada",
)
DATE = _any_of(
    "(?:decision )?date|date of decision|date decided|decided(?: on)?|(?:entscheidungs)?datum",
    "fecha(?: de(?: la)? decision)?|date de(?: la)? decision|data(?: d(?:a|ecyzji))?(?: decisao)?",
    "dato|paivamaara|paivays|pvm|dagsetning",
)
OTHER_DATE = _any_of("created(?: on| at)?|date created|(?:last )?updated|erstellt(?: am)?")
TITLE = _any_of("title|titel|titre|titulo|titolo|tytul|tittel|otsikko")
METADATA = _any_of("meta ?dat(?:a|en|os|i)|metadonnees|metadados|metadane|details|info(?:rmation)?")
LINKS = _any_of(
    "links?|related(?: adrs| decisions)?|more information|references|liens|enlaces|ligacoes",
    "collegamenti|verweise|linki|lankar|lenker|linkit",
)
DECISION = _any_of(
    "decision|entscheidung|decisao|decisione|beslissing|besluit|decyzja|beslut|beslutning",
    "avgjorelse|paatos|akvordun",
)
SECTION = _any_of(
    "context(?: and problem statement)?|kontext|contexte|contexto|contesto|kontekst|konteksti",
    f"background|consequences|{DECISION.pattern}(?: outcome)?",
)
OPTIONS = _any_of(
    "considered options|options considered|options|(?:betrachtete )?optionen|opciones consideradas",
    "options envisagees|opcoes consideradas|opzioni considerate|overwogen opties|rozwazane opcje",
)
ALTERNATIVES = _any_of(
    "(?:(?:considered|rejected|verworfene|betrachtete|overwogen|rozwazane|odrzucone|overvagda"
    "|vurderte|overvejede) )?alternat(?:ives?|iven|ivas|ieven|ywy|iv|iver)"
    "(?: (?:considered|rejected|envisagees|considerad[ao]s|descartadas|considerate))?",
    "rejected options|vaihtoehdot",
)
CHOSEN = _any_of(
    "chosen option|gewahlte option|option (?:choisie|retenue)|opcion elegida|opcao escolhida",
    "opzione scelta|gekozen optie|wybrana opcja",
)
TEMPLATE = _any_of(
    "template|vorlage|modele|gabarit|plantilla|modelo|modello|sjabloon|szablon|mall?|skabelon|malli"
)
INDEX = _any_of("readme|index|indice|toc|summary|changelog|contributing|licen[cs]e|sidebar")

STATUSES = {
    "accepted": _any_of(
        "accepted|approved|adopted|agreed|decided|active|implemented|final|ratified",
        "akzeptiert|angenommen|genehmigt|beschlossen|entschieden|freigegeben",
        "acceptee?|approuvee?|adoptee?|validee?|aceptad[oa]|aprobad[oa]|adoptad[oa]",
        "aceit[oae]|aprovad[oa]|adotad[oa]|accettat[oa]|approvat[oa]|adottat[oa]",
        "geaccepteerd|aanvaard|goedgekeurd|aangenomen|(?:zaakceptowan|przyjet|zatwierdzon)[yaeo]",
        "accepter(?:ad|at|et)|godkan[dt]|antag(?:en|et)|beslutad|godkendt|vedtaget|akseptert",
        "godkjent|godtatt|vedtatt|hyvaksytty|samthykkt",
    ),
    "proposed": _any_of(
        "proposed|proposal|pending|draft|open|wip|rfc|(?:in|under) (?:review|discussion)",
        "vorgeschlagen|vorschlag|entwurf|offen|ausstehend|proposee?|proposition|brouillon",
        "en attente|propuest[oa]|borrador|pendiente|propost[oa]|rascunho|pendente|bozza|in attesa",
        "voorgesteld|voorstel|concept|(?:za)?proponowan[yaeo]|propozycja|szkic|foresla(?:gen|get)",
        "forslag|utkast|foreslaet|udkast|foreslatt|ehdotettu|ehdotus|luonnos|tillaga",
    ),
    "rejected": _any_of(
        "rejected|declined|withdrawn|abandoned|abgelehnt|verworfen|zuruckgezogen|rejetee?|refusee?",
        "rechazad[oa]|rejeitad[oa]|recusad[oa]|rifiutat[oa]|respint[oa]|afgewezen|verworpen",
        "odrzucon[yaeo]|avvisa[dt]|avslag(?:en|et)|forkast(?:ad|et)|afvist|avvist|avslatt|hylatty",
        "hafnad",
    ),
    "deprecated": _any_of(
        "deprecated|obsolete|retired|veraltet|uberholt|depreciee?|obsolet[oa]|deprecad[oa]",
        "depreciad[oa]|descontinuad[oa]|deprecat[oa]|verouderd|vervallen|przestarzal[yae]",
        "wycofan[yaeo]|foraldra[dt]|utfasa[dt]|foraeldet|udfaset|utdatert|foreldet|utfaset",
        "vanhentunut|urelt",
    ),
    "superseded": _any_of(
        "super[sc]ee?ded|replaced|ersetzt|abgelost|remplacee?|(?:reemplaz|remplaz|super)ad[oa]",
        "su(?:b)?stituid[oa]|sostituit[oa]|superat[oa]|vervangen|zastapion[yaeo]|ersatt",
        "erstattet|aflost|korvattu",
    ),
}

# The words of a sentence about one record replacing another.
BY = _any_of("by|with|durch|von|par|por|pel[oa]|da(?:l|ll|lla)?|door|przez|av|af")
SUPERSEDES = _any_of(
    "super[sc]ee?des|replaces|ersetzt|remplace|reemplaza|su(?:b)?stituye|substitui|sostituisce",
    "vervangt|zastepuje|ersatter|erstatter|korvaa",
)
PARTLY = _any_of(
    "part(?:ly|ially|ial)|in part|parts? of|teilweise|zum teil|partiellement|en partie",
    "parcialmente|e[nm] parte|parzialmente|in parte|gedeeltelijk|deels|czesciowo|delvist?|osittain",
)
FILLER = _any_of(
    "the|an?|our|both|earlier|previous|old|existing|decisions?|records?|made|in|adrs?|no|nr",
    "d[ie]e?|das|den|l[aeo]?|el|o|il|het|entscheidung|decisione|decisao",
)
WHOLE = _any_of("the|it|whole|entire|approach|document|proposal|accepted|and|but|later|since|fully")
PART = _any_of(
    "sections?|points?|paragraphs?|chapters?|clauses?|abschnitte?|seccion|secao|sezione|avsnitt"
)
NOBODY = _any_of(
    "none|n a|not applicable|not yet|nothing|nil|tbd|keine[nr]?|entfallt|aucune?|ningun[oa]",
    "nenhuma?|nessun[oa]|geen|n v t|brak|ingen",
)
AMENDED = _any_of(
    "amended|extended|clarified|refined|erganzt|geandert|amendee?|modifiee?|enmendad[oa]",
    "modificad[oa]|emendad[oa]|modificat[oa]|gewijzigd|zmienion[yaeo]|andrad|aendret|endret",
)
MAYBE = _any_of(
    "not|never|if|may|might|will|would|to be|nicht|pas|non|no|nao|niet|nie|inte|ikke|ei"
)
UNDONE = _any_of("reverted|reversed|revoked|rolled back|cancell?ed|no longer|withdrawn|abandoned")
PREAMBLE = _any_of("note|warning|important|update|this|adr|decision|record|has|been|is|was|now")
GENERIC = _any_of("(?:architectur(?:e|al) )?decision record|m?adr")
