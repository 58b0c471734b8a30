"""The `fastfuzzy` command. Nothing here may import NumPy, so that `--help` is instant."""

import gc
import signal

import click

from .. import __version__
from . import ahp, associations, cluster, cmeans, demo, evaluate, inspect, pile, relation, rules
from .console import prepare_streams


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="fastfuzzy")
def main() -> None:
    """Find groups that overlap or blur: entropy piling and fuzzy clustering.

    \b
    Try:  fastfuzzy demo
          fastfuzzy pile symptoms.npy -z 6
    """


for _command in (
    demo.demo,
    pile.pile,
    inspect.inspect,
    associations.associations,
    rules.rules,
    cluster.cluster,
    cmeans.cmeans,
    evaluate.evaluate,
    ahp.ahp,
    relation.relation,
):
    main.add_command(_command)


def run() -> None:
    """Run as a process of its own."""
    # Python's own handler waits for whatever a library is doing; the system's does not.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Imports make many objects and little garbage, and nothing needs collecting on the way out.
    gc.set_threshold(200_000, 20, 20)
    prepare_streams()
    try:
        main(prog_name="fastfuzzy")
    finally:
        gc.freeze()
