"""Work for child processes, which must be able to import it."""

import hashlib

import ohhell_env as oh

ENOUGH_FOR_THREE_THREADS = 3 * 2048 + 5


def digest_of_threaded_batch(num_threads):
    """Plays past the end of a match, and digests all that the batch returns."""
    batch = oh.Batch(num_games=ENOUGH_FOR_THREE_THREADS, seed=0, num_threads=num_threads, num_players=2, hand_sizes=[1])
    step, digest = batch.reset(), hashlib.sha256()
    for _ in range(5):
        step = batch.step(step.action_mask.argmax(axis=1))
        for array in (*step, batch.views().observe()[0]):
            digest.update(array)
    return digest.hexdigest()
