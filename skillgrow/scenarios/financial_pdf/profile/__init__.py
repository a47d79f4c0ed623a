"""The standard profile: the folder of files that `pdf extract` writes, and other tools write too."""
