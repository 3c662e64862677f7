"""The sentences of the methods. Each function tells of one condition, in clauses that lack a capital and a full stop."""
