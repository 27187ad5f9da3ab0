import random

from lobby.server.boards import ranks


def test_ranks_equal_a_count_of_those_above(database):
    chance = random.Random(2)
    points = [chance.randrange(2 ** chance.randrange(1, 33)) for _ in range(80)] + [255, 256, 256]
    with database.write() as connection:
        for each in points:
            ranks.tally(connection, "m", each, +1)
        for each in points:
            assert ranks.rank(connection, "m", each) == 1 + sum(p > each for p in points)
