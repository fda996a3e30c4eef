"""Puts a Chinese or Japanese sentence about one record replacing another into English order."""

import re

from mnema_features.adr.outline import LINK

ONE = r"(?:\[[^\[\]]{0,200}\]\([^()]{0,300}\)|[A-Za-z][A-Za-z-]{0,20}[- ]?\d{1,8}|\d{3,8})"
PART = r"(?P<part>部分|一部|部分的に)?"
END = r"(?![^\W\d_A-Za-z])"
REPLACED = r"(?:置き?換え?|置換|代替|廃止)(?:済み?|られた|られました|された|されました)?"
PASSIVE = (
    re.compile(rf"已?(?:被|由) ?(?P<record>{ONE}) ?所?{PART}(?:取代|替代|代替|替[换換]){END}"),
    re.compile(rf"(?P<record>{ONE}) ?(?:により|によって|に|で)、?{PART}{REPLACED}{END}"),
)
ACTIVE = (
    re.compile(rf"{PART}(?:取代|替代|代替)了?[*:\uff1a ]*(?P<record>{ONE})(?! ?(?:的|中|第))"),
    re.compile(rf"(?P<record>{ONE}) ?を{PART}(?:置き?換え(?:る|た|ます)?|置換(?:する)?){END}"),
)
# What may open the clause when the whole record is meant.
WHOLE = re.compile(r"\W*(?:(?:本|此|この) ?(?:ADR|决策|決策|決定|文档|文書) ?は?)?\W*")
CLAUSE_BREAK = re.compile(r"[,;:(\uff0c\uff1b\uff1a\uff08。\u2014]")
DOUBT = re.compile(r"[不未没沒将將]|可能|计划|如果")


def in_english(line: str) -> str:
    """A line with its first such sentence reworded. Any other line comes back as it is."""
    if line.isascii():
        return line
    for verb, patterns in (("superseded by", PASSIVE), ("supersedes", ACTIVE)):
        for found in filter(None, (pattern.search(line) for pattern in patterns)):
            before, after = line[: found.start()], line[found.end() :]
            subject = CLAUSE_BREAK.split(LINK.sub("x", before))[-1]
            if DOUBT.search(subject):
                return line
            partly = "partly " if found["part"] or not WHOLE.fullmatch(subject) else ""
            return f"{before.removesuffix(subject)} {partly}{verb} {found['record']} {after}"
    return line
