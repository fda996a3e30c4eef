"""The switches. Each channel is one way in which mnema speaks or acts."""

REFUSING, ASKING = "edit-refuses-a-write", "edit-asks-a-person"

CHANNELS = {
    "brief-document": "the opening of a session",
    "edit-rules-push": "the governing rules beside a write",
    ASKING: "the pause where a rule asks for a person",
    REFUSING: "the refusal where a rule refuses",
    "private-rules": "the rules of the private tree",
    "agent-accepts": "agents may accept and supersede decisions that guard nothing",
    "recall-document": "notes that come back on their cues",
    "choice-settled": "a reminder to record, after the person answers a question",
    "user-corrections": "a reminder to record, when a prompt reads as a correction",
    "dictated-rule": "a reminder to record, when a prompt lays down a rule",
    "decision-file-written": "a reminder to record, when a plan or ADR file is written",
    "host-memory-mirror": "a sealed private copy of what agents put in a host's memory",
    "agent-mirror": "a private handoff for each subagent that is dispatched",
    "subagent-handback": "a private proposal from what a subagent hands back",
    "session-journal": "a disposable list of the files that a session touched",
    "last-session": "where the last session stopped, in the opening",
    "after-a-compaction": "where this session stood, after a compaction",
}
# Channels of the TypeScript mnema. A shared record may switch them; here they change nothing.
FOREIGN = ("edit-first-write-gate", "opening-core", "tool-call-count", "session-tally")
OFF_BY_DEFAULT = ("edit-first-write-gate", "opening-core", "subagent-handback")
GUARDING = (REFUSING, ASKING, "private-rules")
