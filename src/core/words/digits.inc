// A letter, then a digit that can stand for it.
"a4", "b8", "e3", "g6", "g9", "i1", "l1", "o0", "s5", "t7", "z2",
