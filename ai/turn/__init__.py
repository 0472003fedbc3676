"""The turn graph, and one turn played for points. Nothing here needs the compiler."""
