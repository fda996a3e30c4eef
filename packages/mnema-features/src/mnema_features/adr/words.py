"""What decision records call things, in the main European languages. All patterns are folded."""

import re
import unicodedata

LETTERS = str.maketrans({"ł": "l", "ø": "o", "æ": "ae", "ð": "d", "þ": "th"})


def fold(said: str) -> str:
    """Lower case, without accents."""
    apart = unicodedata.normalize("NFKD", said.casefold().translate(LETTERS))
    return "".join(char for char in apart if unicodedata.category(char) not in ("Mn", "Cf"))


def bare(said: str) -> str:
    """Folded words and numbers, one space apart."""
    return " ".join(re.findall(r"[^\W_]+", fold(said)))


def _any(*lines: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(lines)})\b")


STATUS = _any(
    "(?:adr |decision |current )?status|state|statut|etat|estado|estatus|situacao|stato|stan",
    "zustand|toestand|tila|stada",
)
DATE = _any(
    "(?:decision )?date|date of decision|date decided|decided(?: on)?|(?:entscheidungs)?datum",
    "fecha(?: de(?: la)? decision)?|date de(?: la)? decision|data(?: d(?:a|ecyzji))?(?: decisao)?",
    "dato|paivamaara|paivays|pvm|dagsetning",
)
OTHER_DATE = _any("created(?: on| at)?|date created|(?:last )?updated|erstellt(?: am)?")
TITLE = _any("title|titel|titre|titulo|titolo|tytul|tittel|otsikko")
METADATA = _any("meta ?dat(?:a|en|os|i)|metadonnees|metadados|metadane|details|info(?:rmation)?")
LINKS = _any(
    "links?|related(?: adrs| decisions)?|more information|references|liens|enlaces|ligacoes",
    "collegamenti|verweise|linki|lankar|lenker|linkit",
)
DECISION = _any(
    "decision|entscheidung|decisao|decisione|beslissing|besluit|decyzja|beslut|beslutning",
    "avgjorelse|paatos|akvordun",
)
SECTION = _any(
    "context(?: and problem statement)?|kontext|contexte|contexto|contesto|kontekst|konteksti",
    f"background|consequences|{DECISION.pattern}(?: outcome)?",
)
OPTIONS = _any(
    "considered options|options considered|options|(?:betrachtete )?optionen|opciones consideradas",
    "options envisagees|opcoes consideradas|opzioni considerate|overwogen opties|rozwazane opcje",
)
ALTERNATIVES = _any(
    "(?:(?:considered|rejected|verworfene|betrachtete|overwogen|rozwazane|odrzucone|overvagda"
    "|vurderte|overvejede) )?alternat(?:ives?|iven|ivas|ieven|ywy|iv|iver)"
    "(?: (?:considered|rejected|envisagees|considerad[ao]s|descartadas|considerate))?",
    "rejected options|vaihtoehdot",
)
CHOSEN = _any(
    "chosen option|gewahlte option|option (?:choisie|retenue)|opcion elegida|opcao escolhida",
    "opzione scelta|gekozen optie|wybrana opcja",
)
TEMPLATE = _any(
    "template|vorlage|modele|gabarit|plantilla|modelo|modello|sjabloon|szablon|mall?|skabelon|malli"
)
INDEX = _any("readme|index|indice|toc|summary|changelog|contributing|licen[cs]e|sidebar")

STATUSES = {
    "accepted": _any(
        "accepted|approved|adopted|agreed|decided|active|implemented|final|ratified",
        "akzeptiert|angenommen|genehmigt|beschlossen|entschieden|freigegeben",
        "acceptee?|approuvee?|adoptee?|validee?|aceptad[oa]|aprobad[oa]|adoptad[oa]",
        "aceit[oae]|aprovad[oa]|adotad[oa]|accettat[oa]|approvat[oa]|adottat[oa]",
        "geaccepteerd|aanvaard|goedgekeurd|aangenomen|(?:zaakceptowan|przyjet|zatwierdzon)[yaeo]",
        "accepter(?:ad|at|et)|godkan[dt]|antag(?:en|et)|beslutad|godkendt|vedtaget|akseptert",
        "godkjent|godtatt|vedtatt|hyvaksytty|samthykkt",
    ),
    "proposed": _any(
        "proposed|proposal|pending|draft|open|wip|rfc|(?:in|under) (?:review|discussion)",
        "vorgeschlagen|vorschlag|entwurf|offen|ausstehend|proposee?|proposition|brouillon",
        "en attente|propuest[oa]|borrador|pendiente|propost[oa]|rascunho|pendente|bozza|in attesa",
        "voorgesteld|voorstel|concept|(?:za)?proponowan[yaeo]|propozycja|szkic|foresla(?:gen|get)",
        "forslag|utkast|foreslaet|udkast|foreslatt|ehdotettu|ehdotus|luonnos|tillaga",
    ),
    "rejected": _any(
        "rejected|declined|withdrawn|abandoned|abgelehnt|verworfen|zuruckgezogen|rejetee?|refusee?",
        "rechazad[oa]|rejeitad[oa]|recusad[oa]|rifiutat[oa]|respint[oa]|afgewezen|verworpen",
        "odrzucon[yaeo]|avvisa[dt]|avslag(?:en|et)|forkast(?:ad|et)|afvist|avvist|avslatt|hylatty",
        "hafnad",
    ),
    "deprecated": _any(
        "deprecated|obsolete|retired|veraltet|uberholt|depreciee?|obsolet[oa]|deprecad[oa]",
        "depreciad[oa]|descontinuad[oa]|deprecat[oa]|verouderd|vervallen|przestarzal[yae]",
        "wycofan[yaeo]|foraldra[dt]|utfasa[dt]|foraeldet|udfaset|utdatert|foreldet|utfaset",
        "vanhentunut|urelt",
    ),
    "superseded": _any(
        "super[sc]ee?ded|replaced|ersetzt|abgelost|remplacee?|(?:reemplaz|remplaz|super)ad[oa]",
        "su(?:b)?stituid[oa]|sostituit[oa]|superat[oa]|vervangen|zastapion[yaeo]|ersatt",
        "erstattet|aflost|korvattu",
    ),
}
BY = _any("by|with|durch|von|par|por|pel[oa]|da(?:l|ll|lla)?|door|przez|av|af")
SUPERSEDES = _any(
    "super[sc]ee?des|replaces|ersetzt|remplace|reemplaza|su(?:b)?stituye|substitui|sostituisce",
    "vervangt|zastepuje|ersatter|erstatter|korvaa",
)
PARTLY = _any(
    "part(?:ly|ially|ial)|in part|parts? of|teilweise|zum teil|partiellement|en partie",
    "parcialmente|e[nm] parte|parzialmente|in parte|gedeeltelijk|deels|czesciowo|delvist?|osittain",
)
FILLER = _any(
    "the|an?|our|both|earlier|previous|old|existing|decisions?|records?|made|in|adrs?|no|nr",
    "d[ie]e?|das|den|l[aeo]?|el|o|il|het|entscheidung|decisione|decisao",
)
WHOLE = _any("the|it|whole|entire|approach|document|proposal|accepted|and|but|later|since|fully")
PART = _any(
    "sections?|points?|paragraphs?|chapters?|clauses?|abschnitte?|seccion|secao|sezione|avsnitt"
)
NOBODY = _any(
    "none|n a|not applicable|not yet|nothing|nil|tbd|keine[nr]?|entfallt|aucune?|ningun[oa]",
    "nenhuma?|nessun[oa]|geen|n v t|brak|ingen",
)
AMENDED = _any(
    "amended|extended|clarified|refined|erganzt|geandert|amendee?|modifiee?|enmendad[oa]",
    "modificad[oa]|emendad[oa]|modificat[oa]|gewijzigd|zmienion[yaeo]|andrad|aendret|endret",
)
MAYBE = _any(
    "not|never|if|may|might|will|would|to be|nicht|pas|non|no|nao|niet|nie|inte|ikke|ei",
)
UNDONE = _any("reverted|reversed|revoked|rolled back|cancell?ed|no longer|withdrawn|abandoned")
PREAMBLE = _any("note|warning|important|update|this|adr|decision|record|has|been|is|was|now")
GENERIC = _any("(?:architectur(?:e|al) )?decision record|m?adr")
