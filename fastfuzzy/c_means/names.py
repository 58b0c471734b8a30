"""The names of the methods and metrics."""

METHODS = ("fcm", "gustafson-kessel", "gath-geva", "possibilistic", "noise", "medoids")
METRICS = ("euclidean", "cityblock", "precomputed")
