"""The `rlcourse` command. Each subcommand imports what it needs only when it is run."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from rlcourse.messages import LANGUAGES, say_in_all, use_language


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)  # Bengali, in any locale
    options = _parser().parse_args((sys.argv[1:] if argv is None else argv) or ["--help"])
    try:
        return options.run(options)
    except (OSError, ValueError) as error:
        print(f"rlcourse: {error}", file=sys.stderr)
    except ModuleNotFoundError as error:
        print(f"rlcourse: {error}. {options.needs}", file=sys.stderr)
    return 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="rlcourse", description=say_in_all("start.help_course"))
    parser.set_defaults(needs=say_in_all("start.reinstall"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    start = commands.add_parser("start", help=say_in_all("start.help"))
    start.add_argument(
        "folder", nargs="?", type=Path, default="my-course", help=say_in_all("start.help_folder")
    )
    start.add_argument(
        "--lang", metavar="|".join(LANGUAGES), help=say_in_all("start.help_language")
    )
    start.add_argument("--no-launch", action="store_true", help=say_in_all("start.help_no_launch"))
    start.set_defaults(run=_start)

    for name, run in {"save": _save, "load": _load}.items():
        carry = commands.add_parser(name, help=say_in_all(f"carry.help_{name}"))
        carry.add_argument("file", type=Path, metavar="FILE.json")
        carry.add_argument("folder", nargs="?", type=Path, help="(this course, or my-course)")
        carry.set_defaults(run=run)

    new = commands.add_parser("new", help="Start a homework of your own, as a master notebook.")
    new.add_argument("name", metavar="NAME", help="The master is written as NAME.ipynb.")
    new.add_argument(
        "ids",
        nargs="*",
        metavar="ID",
        help="Exercises and drills; the samples function, value and written; or project.",
    )
    new.add_argument("--lang", choices=LANGUAGES, help="One language alone (both).")
    new.add_argument("--list", action=_ListQuestions, nargs=0, help="Show every ID, and stop.")
    new.set_defaults(run=_new)

    assign = commands.add_parser("assign", help="Make the students' handout from a master.")
    assign.add_argument("master", type=Path, metavar="NAME.ipynb")
    assign.add_argument("--out", required=True, type=Path, metavar="DIR", help="For the handout.")
    assign.set_defaults(run=_assign)

    grade = commands.add_parser("grade", help="Grade a class's notebooks.")
    grade.add_argument("submissions", nargs="*", type=Path, help="Notebooks, folders or zip files.")
    grade.add_argument("--out", required=True, type=Path, metavar="DIR", help="For the results.")
    grade.add_argument(
        "--roster",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="Moodle's grading worksheet, Canvas's gradebook export, or a list of names and ids.",
    )
    grade.add_argument(
        "--master",
        action="append",
        default=[],
        type=Path,
        metavar="NOTEBOOK",
        help="The master of an assignment of your own.",
    )
    grade.add_argument("--due", metavar="TIME", help='The deadline, such as "2026-10-01 23:59".')
    grade.add_argument(
        "--jobs", type=int, metavar="N", help="Notebooks at once (one for each core)."
    )
    grade.add_argument(
        "--timeout", type=float, default=30, metavar="SECONDS", help="For one statement (30)."
    )
    grade.add_argument("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    confinement = grade.add_mutually_exclusive_group()
    confinement.add_argument(
        "--sandbox",
        choices=("auto", "wasm"),
        default="auto",
        help="auto is Landlock where that works, and WebAssembly elsewhere.",
    )
    confinement.add_argument(
        "--unconfined", action="store_true", help="Let students' code do anything that you can."
    )
    grade.set_defaults(run=_grade, needs="For --scheduler, run: pip install distributed")

    decide = commands.add_parser("decide", help="Answer the grader's open questions.")
    decide.add_argument("out", type=Path, metavar="DIR", help="The folder of results.")
    decide.add_argument(
        "answers", nargs="*", metavar="ID=CHOICE", help="A letter, or for a file, a student."
    )
    decide.add_argument("--suggested", action="store_true", help="Take every suggestion.")
    decide.add_argument("--list", action="store_true", help="List the steps that can be undone.")
    decide.add_argument("--undo", type=int, metavar="STEP", help="Undo one of them.")
    decide.set_defaults(run=_decide)

    review = commands.add_parser("review", help="Grade, mark and send back a week, in a browser.")
    review.add_argument("out", type=Path, metavar="DIR", help="For the results. It may be new.")
    review.add_argument("--port", type=int, default=0, metavar="N", help="Its port (any free one).")
    review.add_argument("--no-launch", action="store_true", help="Only print the link.")
    for name in "--sandbox", "--jobs", "--timeout":
        review.add_argument(name, help="As for grade.")
    review.add_argument("--unconfined", action="store_true", help="As for grade.")
    review.set_defaults(run=_review)

    paper = commands.add_parser("paper", help="Write versions of an exam from drills, to print.")
    paper.add_argument(
        "names", nargs="+", metavar="ID", help="A drill, or a lesson's drills, such as 02 or 01-05."
    )
    paper.add_argument("--versions", type=int, default=1, metavar="N", help="How many (1).")
    paper.add_argument("--out", required=True, type=Path, metavar="DIR", help="For this exam.")
    paper.add_argument("--lang", choices=LANGUAGES, default="en", help="Its language (en).")
    paper.add_argument("--title", default="", help="For the top of each page.")
    paper.set_defaults(run=_paper)

    quiz = commands.add_parser("quiz", help="Write versions of drills as questions for Moodle.")
    quiz.add_argument(
        "names", nargs="+", metavar="ID", help="A drill, or a lesson's drills, such as 02 or 01-05."
    )
    quiz.add_argument("--versions", type=int, default=50, metavar="N", help="Of each drill (50).")
    quiz.add_argument("--out", required=True, type=Path, metavar="FILE.xml", help="To import.")
    quiz.add_argument("--lang", choices=LANGUAGES, default="en", help="Its language (en).")
    quiz.set_defaults(run=_quiz)

    build = commands.add_parser("build", help="Write the notebooks from their sources.")
    build.add_argument("names", nargs="*", help="Only these, such as 02 or welcome.")
    build.add_argument("--check", action="store_true", help="Write nothing; list stale notebooks.")
    build.add_argument("--lang", choices=LANGUAGES, help="One language alone (all).")
    needs_author = 'In the checkout, run: pip install -e ".[author]"'
    build.set_defaults(run=_build, needs=needs_author)

    words = commands.add_parser("words", help="Correct or translate the course, in a PO file.")
    words.set_defaults(needs=needs_author)
    directions = words.add_subparsers(required=True, metavar="export|import")
    export = directions.add_parser("export", help="Write every text, with its English.")
    export.add_argument("file", type=Path, metavar="FILE.po", help="bn.po, or hi.po for Hindi.")
    export.set_defaults(run=_export_words)
    back = directions.add_parser("import", help="Write the file's corrections into the sources.")
    back.add_argument("file", type=Path, metavar="FILE.po")
    back.add_argument(
        "--overwrite", action="store_true", help="Even over corrections made since the export."
    )
    back.set_defaults(run=_import_words)

    site = commands.add_parser("site", help="Write the course as a static web site.")
    site.add_argument("folder", type=Path, help="Where to write it.")
    site.set_defaults(run=_site, needs='In the checkout, run: pip install ".[site]"')

    return parser


def _start(options: argparse.Namespace) -> int:
    from rlcourse.commands.start import start

    if options.lang:
        use_language(options.lang)
    return start(options.folder, options.lang, launch=not options.no_launch)


def _save(options: argparse.Namespace) -> int:
    from rlcourse.commands.carry.save import save
    from rlcourse.commands.carry.work_file import usual_folder

    return save(options.file, options.folder or usual_folder())


def _load(options: argparse.Namespace) -> int:
    from rlcourse.commands.carry.load import load
    from rlcourse.commands.carry.work_file import usual_folder

    return load(options.file, options.folder or usual_folder())


class _ListQuestions(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from rlcourse.commands.homework.new import question_ids

        print(question_ids())
        parser.exit()


def _new(options: argparse.Namespace) -> int:
    from rlcourse.commands.homework.new import new

    path = Path(options.name.removesuffix(".ipynb") + ".ipynb")
    for warning in new(path, options.ids, options.lang):
        print(warning)
    print(f"Edit {path} in JupyterLab. Then run: rlcourse assign {path} --out handout")
    return 0


def _assign(options: argparse.Namespace) -> int:
    from rlcourse.commands.homework.assign import assign

    questions = assign(options.master, options.out)
    for question in questions:
        by_hand = "" if question.exercise else "  (marked by hand)"
        print(f"{question.points:5g}  {question.id}{by_hand}")
    points = sum(question.points for question in questions)
    print(f"{points:5g}  in all. Hand out {options.out / options.master.stem}.ipynb")
    return 0


def _grade(options: argparse.Namespace) -> int:
    from rlcourse.commands.grade.batch import grade

    try:
        graded = grade(
            options.submissions,
            options.out,
            timeout=options.timeout,
            rosters=options.roster,
            masters=options.master,
            due=options.due,
            jobs=options.jobs,
            scheduler=options.scheduler,
            confined=not options.unconfined,
            sandbox=options.sandbox,
        )
    except KeyboardInterrupt:
        print("\nStopped. Run the same command to go on from here.", file=sys.stderr, flush=True)
        os._exit(130)  # without waiting for a notebook that hangs; its process ends with ours
    print(graded.summary(options.out))
    return 0


def _decide(options: argparse.Namespace) -> int:
    from rlcourse.commands.grade.decide import run

    print(run(options.out, options.answers, options.suggested, options.undo, options.list))
    return 0


def _review(options: argparse.Namespace) -> int:
    from rlcourse.commands.review.server import review

    given = {name: getattr(options, name) for name in ("sandbox", "jobs", "timeout")}
    for_grade = [f"--{name}={value}" for name, value in given.items() if value]
    for_grade += ["--unconfined"] if options.unconfined else []
    review(options.out, for_grade, options.port, launch=not options.no_launch)
    return 0


def _paper(options: argparse.Namespace) -> int:
    from rlcourse.commands.exam.paper import paper

    papers, key = paper(options.names, options.versions, options.out, options.lang, options.title)
    print(f"For the students: {papers}\nFor you alone: {key}")
    print("Open each in a browser and print it on A4, with the browser's headers and footers off.")
    return 0


def _quiz(options: argparse.Namespace) -> int:
    from rlcourse.commands.exam.quiz import quiz

    parent, *categories = quiz(options.names, options.versions, options.out, options.lang)
    print(f"{options.out} holds the answers, so keep it from students.")
    print('In Moodle, import it into the question bank as "Moodle XML format".')
    print(f"Then add to your quiz a random question from each category under {parent}:")
    print("\n".join(f"  {name}" for name in categories))
    return 0


def _build(options: argparse.Namespace) -> int:
    from rlcourse.commands.build import build, drifted

    languages = [options.lang] if options.lang else LANGUAGES
    if not options.check:
        build(Path.cwd(), options.names, languages)
        return 0
    stale = drifted(Path.cwd(), options.names, languages)
    for path in stale:
        print(f"{path.relative_to(Path.cwd())} does not match a source. Run: rlcourse build")
    return 1 if stale else 0


def _export_words(options: argparse.Namespace) -> int:
    from rlcourse.commands.words import export_words

    export_words(Path.cwd(), options.file)
    return 0


def _import_words(options: argparse.Namespace) -> int:
    from rlcourse.commands.words import import_words

    return 1 if import_words(Path.cwd(), options.file, options.overwrite) else 0


def _site(options: argparse.Namespace) -> int:
    from rlcourse.commands.site import site

    site(options.folder)
    return 0
