// Who may sign, replayed in merged order.

class Roster {
  members = new Map();
  revoked = new Set();
  agents = new Map();
  checkers = new Set();
  retired = new Set();

  constructor(keys) {
    this.keys = keys;
  }

  holds(anchor, key) {
    return this.members.get(anchor)?.has(key) ?? false;
  }

  isMember(key) {
    return [...this.members.values()].some((keys) => keys.has(key));
  }

  // Applies the event, or returns why it may not stand.
  async admit(event) {
    const { kind, who, signerFp: signer } = event;
    const isCheck = kind === "check.passed" || kind === "check.failed";
    const agent = this.agents.get(signer);
    if (this.retired.has(signer)) return "the key is retired";
    if (this.checkers.has(signer)) {
      return isCheck && who === (await anchorOf(signer)) ? null : "a checker signs only its checks";
    }
    if (isCheck) return "only a checker signs a check";
    if (agent && (agent.who !== who || agent.name !== event.which)) {
      return "an agent's key signs only under its own name";
    }
    if (agent && Object.hasOwn(IDENTITY_PAYLOADS, kind)) return "an agent cannot manage keys";
    if (kind !== "identity.founded" && !this.holds(who, signer)) return "the key is not enrolled";
    return (await this.apply(event)) ? null : `the conditions of ${kind} are not met`;
  }

  async apply(event) {
    const { who, subject, payload, covered, signerFp } = event;
    const consents = (key, text) => this.keys.get(key)?.(text, payload.reverseSig);
    const { newFp, agentFp, checkerFp, name } = payload;
    switch (event.kind) {
      case "identity.founded":
        if (payload.foundingFp !== signerFp || subject !== (await anchorOf(signerFp))) return false;
        return who === subject && this.add(event, signerFp);
      case "key.enrolled":
        if (who !== subject || this.agents.has(newFp)) return false;
        return (await consents(newFp, `enroll:${who}:${newFp}`)) && this.add(event, newFp);
      case "key.revoked":
        return who === subject && this.remove(event, payload.revokedFp);
      case "backup.declared":
        return who === subject && this.holds(who, payload.backupFp);
      case "agent.enrolled":
        if (who !== subject || name !== name.trim() || name === who) return false;
        if ([this.checkers, this.agents, this.retired].some((set) => set.has(agentFp))) return false;
        if (this.isMember(agentFp)) return false;
        if (!(await consents(agentFp, `agent-enroll:${who}:${agentFp}:${name}`))) return false;
        this.add(event, agentFp);
        if (this.holds(who, agentFp)) this.agents.set(agentFp, { who, name });
        return true;
      case "agent.retired":
        if (who !== subject || this.agents.get(agentFp)?.who !== who) return false;
        if (covered) this.retired.add(agentFp);
        return this.remove(event, agentFp);
      case "checker.enrolled":
        if (subject !== (await anchorOf(checkerFp)) || this.retired.has(checkerFp)) return false;
        if (!(await consents(checkerFp, `check-enroll:${who}:${checkerFp}`))) return false;
        this.checkers.add(checkerFp);
        return true;
      case "checker.retired":
        if (subject !== (await anchorOf(checkerFp))) return false;
        if (covered) this.retired.add(checkerFp);
        return true;
      default:
        return true;
    }
  }

  add({ who, covered }, key) {
    if (covered || !this.revoked.has(who + key)) {
      this.members.set(who, (this.members.get(who) ?? new Set()).add(key));
    }
    return true;
  }

  remove({ who, covered }, key) {
    if (covered) {
      this.members.get(who).delete(key);
      this.revoked.add(who + key);
    }
    return true;
  }
}
