"""The default ranker: signals about a learner and their class at one moment, and a network that weighs them."""
