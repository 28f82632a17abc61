"""Trains Klondike's two nets. docs/internals/training.md has the method. Read in this order:

sheets     a position as the nets get it, and a lesson
games      the games of one thread, as they wait for the judge
listing    lists their plans, and writes a sheet for each that the small net likes
choosing   plays the judge's choice, and turns a finished game into lessons
self_play  the rules that are played, and the thread's driver of those two kernels
store      keeps the latest lessons, and makes batches of them
cards      what both nets do in JAX: add up a card's rows, and hear other cards
judge      the judge in JAX
small_net  the small net in JAX
learner    the loss, and one step of learning
files      the weights in a checkpoint, and as the package ships them
schedule   threads that play, and a learner that keeps up with them

Compiled code is kept until its own file or the package changes. So no kernel here calls one in
another of these files.
"""
