"""What decision records call things, in European languages, Chinese and Japanese, folded."""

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


def _cjk(alternatives: str, ending: str = "") -> str:
    """Chinese and Japanese words, folded as the text will be. They have no case to lose."""
    return fold(f"(?:{alternatives}){ending}")


DONE = "(?:済み?|された|されました)?"


# Labels, headings and file names.
STATUS = _any_of(
    "(?:adr |decision |current )?status|state|statut|etat|estado|estatus|situacao|stato|stan",
    "zustand|toestand|tila|stada",
    _cjk("ステータス|状態|(?:当前|决策)?状态|狀態"),
)
DATE = _any_of(
    "(?:decision )?date|date of decision|date decided|decided(?: on)?|(?:entscheidungs)?datum",
    "fecha(?: de(?: la)? decision)?|date de(?: la)? decision|data(?: d(?:a|ecyzji))?(?: decisao)?",
    "dato|paivamaara|paivays|pvm|dagsetning",
    _cjk("日付|日時|決定日|承認日|(?:决策|決策|决定|接受)?日期"),
)
OTHER_DATE = _any_of(
    "created(?: on| at)?|date created|(?:last )?updated|erstellt(?: am)?",
    _cjk("作成日|提案日|(?:最終)?更新日|(?:创建|更新)(?:日期|时间)"),
)
# Only a request for comments has these.
START_DATE, STAGE = _any_of("start(?:ing)? date"), _any_of("stage")
LATER_STAGES = _any_of("ready for release|released|recommended")
ID = _any_of("(?:adr |decision |doc |document )?id|identifier", _cjk("编号|編號|番号"))
TITLE = _any_of("title|titel|titre|titulo|titolo|tytul|tittel|otsikko", _cjk("タイトル|标题|標題"))
METADATA = _any_of("meta ?dat(?:a|en|os|i)|metadonnees|metadados|metadane|details|info(?:rmation)?")
LINKS = _any_of(
    "links?|related(?: adrs| decisions)?|more information|references|liens|enlaces|ligacoes",
    "collegamenti|verweise|linki|lankar|lenker|linkit",
    _cjk("関連(?:する)?(?: ?adr)?|リンク|参考|相关(?:决策| ?adr)?|链接"),
)
DECISION = _any_of(
    "decision|entscheidung|decisao|decisione|beslissing|besluit|decyzja|beslut|beslutning",
    "avgjorelse|paatos|akvordun",
    _cjk("決定(?:事項|内容)?|决[定策](?:内容|结果)?|決策"),
)
SECTION = _any_of(
    "context(?: and problem statement)?|kontext|contexte|contexto|contesto|kontekst|konteksti",
    f"background|consequences|{DECISION.pattern}(?: outcome)?",
    "overview|summary|abstract|introduction|motivation|problem(?: statement)?|proposal|tl dr",
    "purpose|goals?|rationale|table of contents",
    _cjk("背景|コンテキスト|概要|上下文|概述|摘要"),
)
OPTIONS = _any_of(
    "considered options|options considered|options|(?:betrachtete )?optionen|opciones consideradas",
    "options envisagees|opcoes consideradas|opzioni considerate|overwogen opties|rozwazane opcje",
    _cjk("(?:検討した)?選択肢|考虑的(?:选项|方案)"),
)
ALTERNATIVES = _any_of(
    "(?:(?:considered|rejected|verworfene|betrachtete|overwogen|rozwazane|odrzucone|overvagda"
    "|vurderte|overvejede) )?alternat(?:ives?|iven|ivas|ieven|ywy|iv|iver)"
    "(?: (?:considered|rejected|envisagees|considerad[ao]s|descartadas|considerate))?",
    "rejected options|vaihtoehdot",
    _cjk("(?:検討した)?代替案|[备備][选選]方案|替代方案"),
)
CHOSEN = _any_of(
    "chosen option|gewahlte option|option (?:choisie|retenue)|opcion elegida|opcao escolhida",
    "opzione scelta|gekozen optie|wybrana opcja",
)
TEMPLATE = _any_of(
    "template|vorlage|modele|gabarit|plantilla|modelo|modello|sjabloon|szablon|mall?|skabelon|malli",
    _cjk("テンプレート|雛形|模板|範本"),
)
INDEX = _any_of("readme|index|indice|toc|summary|changelog|contributing|licen[cs]e|sidebar")

STATUSES = {
    "accepted": _any_of(
        "accepted|approved|adopted|agreed|decided|active|implemented|final|ratified|resolved",
        "akzeptiert|angenommen|genehmigt|beschlossen|entschieden|freigegeben",
        "resolue?|acceptee?|approuvee?|adoptee?|validee?|aceptad[oa]|aprobad[oa]|adoptad[oa]",
        "aceit[oae]|aprovad[oa]|adotad[oa]|accettat[oa]|approvat[oa]|adottat[oa]",
        "geaccepteerd|aanvaard|goedgekeurd|aangenomen|(?:zaakceptowan|przyjet|zatwierdzon)[yaeo]",
        "accepter(?:ad|at|et)|godkan[dt]|antag(?:en|et)|beslutad|godkendt|vedtaget|akseptert",
        "godkjent|godtatt|vedtatt|hyvaksytty|samthykkt",
        _cjk("承認|採択|採用|受理|合意|確定|決定", DONE),
        _cjk("已?(?:接受|采纳|採納|采用|批准|通过|通過|生效)|已(?:决定|确认|实施|实现)"),
    ),
    "proposed": _any_of(
        "proposed|proposal|pending|draft|open|wip|rfc|(?:in|under) (?:review|discussion)",
        "vorgeschlagen|vorschlag|entwurf|offen|ausstehend|proposee?|proposition|brouillon",
        "en attente|propuest[oa]|borrador|pendiente|propost[oa]|rascunho|pendente|bozza|in attesa",
        "voorgesteld|voorstel|concept|(?:za)?proponowan[yaeo]|propozycja|szkic|foresla(?:gen|get)",
        "forslag|utkast|foreslaet|udkast|foreslatt|ehdotettu|ehdotus|luonnos|tillaga",
        _cjk("提案(?:中|済み?)?|検討中|レビュー中|承認待ち|ドラフト|下書き|草案|草稿"),
        _cjk("已?提[议議]中?|已提出|待(?:定|审核|评审|批准)|[讨討][论論]中|评审中"),
    ),
    "rejected": _any_of(
        "rejected|declined|withdrawn|abandoned|abgelehnt|verworfen|zuruckgezogen|rejetee?|refusee?",
        "rechazad[oa]|rejeitad[oa]|recusad[oa]|rifiutat[oa]|respint[oa]|afgewezen|verworpen",
        "odrzucon[yaeo]|avvisa[dt]|avslag(?:en|et)|forkast(?:ad|et)|afvist|avvist|avslatt|hylatty",
        "hafnad|reverted|reversed|revoked|rolled ?back|backed out|cancell?ed|rescinded|retracted",
        "undone|annulled|repealed|overturned|discarded|dropped|scrapped|won ?t (?:do|fix)",
        "widerrufen|ruckgangig gemacht|annulee?|abandonnee?|revertid[oa]|anulad[oa]|cancelad[oa]",
        "annullat[oa]|ingetrokken|teruggedraaid",
        _cjk("却下|否決|否認|棄却|不採用|不採択|撤回|取り?下げ|取り?消し?", DONE),
        _cjk("[已被]{0,2}(?:拒[绝絕]|否决|驳回|撤[销銷回]|回滚|取消|放弃)"),
    ),
    "deprecated": _any_of(
        "deprecated|obsolete|retired|veraltet|uberholt|depreciee?|obsolet[oa]|deprecad[oa]",
        "depreciad[oa]|descontinuad[oa]|deprecat[oa]|verouderd|vervallen|przestarzal[yae]",
        "wycofan[yaeo]|foraldra[dt]|utfasa[dt]|foraeldet|udfaset|utdatert|foreldet|utfaset",
        "vanhentunut|urelt|discontinued|no longer (?:valid|relevant|applies|applicable|in use)",
        _cjk("非推奨|廃止|廃棄", DONE),
        _cjk("已?(?:弃用|棄用|废弃|廢棄|废止|过时|過時|作废)"),
    ),
    "superseded": _any_of(
        "super[sc]ee?ded|replaced|ersetzt|abgelost|remplacee?|(?:reemplaz|remplaz|super)ad[oa]",
        "su(?:b)?stituid[oa]|sostituit[oa]|superat[oa]|vervangen|zastapion[yaeo]|ersatt",
        "erstattet|aflost|korvattu",
        _cjk("置き?換え?|代替", DONE),
        _cjk("[已被]{1,2}(?:取代|替代|替[换換])"),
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
LEFT_OPEN = _any_of(
    "by|with|and|of|the|in|see|super[sc]ee?de[sd]|replace[sd]|durch|von|par|por|door|przez|av|af"
)
GENERIC = _any_of("(?:architectur(?:e|al) )?decision record|m?adr")
