// The words that release 1.2.0 added to the default blocked list. Never change them.
"bdsm", "nsfw", "pthc",
