import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import motes
import pytest

FOR_EVER = 2**60
LARGE = {  # enough for several threads to share
    "emitters": [{"count": 200_000, "speed": 1, "spread": 180}],
    "forces": [{"type": "gravity"}],
}


def step_and_hash(world):
    world.step(5)
    return world.hash()


def in_forked_child(work):
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(work()))
    child.start()
    try:
        assert ours.poll(60)
        return ours.recv()
    finally:
        child.kill()
        child.join()


def test_threads_may_share_a_world(spray):
    shared, alone = motes.World(spray), motes.World(spray)

    def work(_):
        shared.step(3)
        ids = shared.read("id")
        assert ids.tolist() == list(range(len(ids)))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(100)))
    alone.step(300)
    assert shared.hash() == alone.hash()


def test_another_thread_runs_during_a_step():
    """With so long a switch interval, it gets the GIL only if the step gives that up."""
    world = motes.World(LARGE, threads=1)
    gate, ran = threading.Lock(), []
    gate.acquire()
    other = threading.Thread(target=lambda: ran.append(gate.acquire()))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        gate.release()
        for _ in range(2000):
            if not ran:
                world.step(16)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_ctrl_c_ends_a_long_step_and_leaves_the_world_whole():
    world = motes.World(LARGE)
    seen = []

    def interrupt(*_):
        if world.stats().steps > 0 and not seen:
            seen.append(world.hash())  # a handler may use the world
            signal.raise_signal(signal.SIGINT)

    handlers = {signal.SIGALRM: interrupt, signal.SIGINT: signal.default_int_handler}
    before = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
    try:
        with pytest.raises(KeyboardInterrupt):
            world.step(FOR_EVER)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        for number, handler in before.items():
            signal.signal(number, handler)
    twin = motes.World(LARGE)
    twin.step(world.stats().steps)
    assert seen == [twin.hash()]
    assert step_and_hash(world) == step_and_hash(twin)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_steps_after_the_parent_used_threads():
    world = motes.World(LARGE, threads=3)
    first = step_and_hash(world)
    hashes = in_forked_child(
        lambda: (step_and_hash(motes.World(LARGE, threads=3)), step_and_hash(world))
    )
    assert hashes == (first, step_and_hash(world))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pool_takes_worlds_and_returns_errors(world, method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(step_and_hash, [world]).get(60) == step_and_hash(world)
        with pytest.raises(motes.NotFoundError, match=r"missing\.yaml"):
            pool.apply_async(motes.Scene, ["missing.yaml"]).get(60)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_world_in_use_at_a_fork_is_refused_in_the_child(world):
    inside, forked = threading.Event(), threading.Event()

    class SlowValues:
        def __array__(self, dtype=None, copy=None):
            inside.set()
            forked.wait(60)
            return world.read("mass")

    def attempt():
        with pytest.raises(motes.StateError) as caught:
            world.step()
        return str(caught.value)

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(world.write, "mass", SlowValues())
        assert inside.wait(60)
        try:
            assert "forked" in in_forked_child(attempt)
        finally:
            forked.set()
        writing.result()
    world.step()


def test_a_world_closed_in_the_middle_of_a_call_stops_it(world):
    class Closing:
        def __array__(self, dtype=None, copy=None):
            values = world.read("mass")
            world.close()
            return values

    with pytest.raises(motes.StateError, match="World is closed"):
        world.write("mass", Closing())


def test_python_exits_quietly_with_everything_open(spray):
    program = f"""
import motes, threading
world, busy = motes.World("spray.json"), motes.World({LARGE})
index, writer = motes.Neighbors(world, 1), motes.Writer(world, "f.npy")
threading.Thread(target=busy.step, args=[{FOR_EVER}], daemon=True).start()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
