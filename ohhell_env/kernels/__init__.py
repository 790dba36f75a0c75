"""What every kernel is made from: the decorator and its cache, bit sets, vectors and random numbers."""
