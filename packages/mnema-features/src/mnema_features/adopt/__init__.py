"""`mnema adopt`: proposes what a repository already says as decisions, with their guards."""
