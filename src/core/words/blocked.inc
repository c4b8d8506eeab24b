// The words behind the default blocked list of release 1.1.0, model-chosen. Schema dumps rely on
// that list, so never change it: a later release adds its words in a file of its own.
//
// Write each word in lower-case letters: its digit spellings are derived, and multiply with every
// letter that digits.inc names. So prefer a stem, and add no word that holds another. One that
// several languages share is listed once.

// English: slurs and hate
"beaner", "chink", "coon", "dago", "darkie", "darky", "dyke", "fag", "gook", "gyp", "heeb", "heil",
"hitler", "homo", "honky", "injun", "jap", "jigab", "kaffir", "kafir", "kike", "kkk", "kyke",
"lesb", "mong", "muzzi", "nazi", "nig", "paki", "poof", "queer", "raghe", "redskin", "sambo",
"shemal", "spast", "spaz", "spic", "squaw", "tard", "towelh", "trann", "wetbac", "wog", "wop",
"yid",

// English: obscenities
"anal", "anus", "arse", "ass", "bitch", "blowj", "bollo", "boner", "boob", "butt", "clit", "cock",
"crap", "cum", "cunt", "dick", "dildo", "fck", "felch", "fuc", "fuk", "fuq", "fvck", "handj",
"horny", "incest", "jism", "jizz", "kunt", "milf", "nonce", "nude", "orgas", "orgy", "paedo",
"pedo", "penis", "phuc", "phuk", "piss", "poon", "porn", "prick", "puss", "quim", "rape", "rapis",
"rimj", "semen", "sex", "shit", "skank", "slut", "smut", "sperm", "suck", "tit", "turd", "twat",
"vagin", "vulva", "wank", "xxx",

// German
"arsch", "fick", "fotz", "hure", "kack", "kanak", "muschi", "neger", "nutte", "scheis", "schlamp",
"schwuch", "tunte", "votz", "wichs", "wix", "zigeun",

// French
"bicot", "bite", "bougn", "chier", "conna", "couil", "encul", "fdp", "foutr", "merd", "negr",
"nique", "pede", "pute", "salop", "youpin",

// Spanish
"cabron", "ching", "cono", "culo", "joder", "joto", "maric", "mierd", "pendej", "polla", "puta",
"puto", "sudaca", "verga", "zorra",

// Italian
"cazz", "fancul", "fica", "figa", "froci", "minchi", "putta", "ricchi", "sborr", "stronz", "terron",
"troia",

// Portuguese
"bicha", "bucet", "caralh", "cuzao", "foda", "fode", "piroc", "porra", "viado", "xota",

// Dutch
"flikk", "hoer", "kanker", "kloot", "kut", "lul", "neuk", "nikker", "slet", "tyfus",

// Polish
"cipa", "cwel", "czarnuch", "dupa", "dziwk", "gown", "huj", "jeb", "kurw", "pedal", "pierd",

// Danish, Finnish, Icelandic, Norwegian and Swedish
"faen", "fisse", "fitt", "helvet", "hora", "hore", "huora", "javl", "knul", "kuk", "kusse", "kyrpa",
"luder", "mulkku", "neeker", "paska", "perke", "pik", "pillu", "runk", "skit", "tussa", "vittu",

// Russian, romanised
"bliad", "blja", "blya", "churk", "cyka", "droch", "eba", "gandon", "govn", "hui", "huy", "khach",
"mudak", "pidar", "pidor", "pizd", "shlyu", "suka", "xuy", "yob", "zalup", "zhid", "zhop",
