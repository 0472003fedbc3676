"""Value iteration on the turn graph: two players under any house rules, with any dice."""
