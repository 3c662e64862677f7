"""The sentences of the methods. Each function tells of one condition, in clauses with no capital or full stop."""
