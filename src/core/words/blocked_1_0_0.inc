// The default blocked list of release 1.0.0, which snowflake keeps. Never change it.
"anal", "4nal", "an4l", "4n4l", "anus", "4nus", "anu5", "arse", "4rse", "ars3", "bitch", "b1tch",
"b17ch", "bi7ch", "boob", "b00b", "cock", "c0ck", "cunt", "cun7", "dick", "d1ck", "dildo", "d1ldo",
"d1ld0", "fag", "f4g", "fuck", "fuk", "jizz", "j1zz", "kkk", "nazi", "n4zi", "naz1", "n4z1", "nigg",
"n1gg", "ni99", "penis", "p3nis", "pen1s", "p3n1s", "piss", "p1ss", "pi55", "p155", "porn", "p0rn",
"pussy", "pu55y", "rape", "r4pe", "rap3", "r4p3", "shit", "sh1t", "5hit", "shi7", "5h1t", "sh17",
"slut", "5lut", "slu7", "tits", "t1ts", "7its", "twat", "tw4t", "wank", "w4nk", "whore", "wh0re",
"whor3",
