"""Where hosts and features meet: moments, answers, the host protocol and the dispatcher."""
