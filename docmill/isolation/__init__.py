"""Keep an input that hangs, crashes or devours memory from costing more than itself."""
