"""Why one CPython benchmark is slower on one platform or build than on another, stage by stage."""
