"""Every command: its module (and function, where the name differs), and its line in `--help`."""

BORROWED = {"corpus": {"preview": "check.cli"}, "review": {"propose": "evaluate.cli.proposing"}}
"""Subcommands that live in another feature than their group."""

COMMANDS = {
    "Start": {
        "init": ("pipeline.cli", "Make a testset repository."),
        "corpus": ("source.cli", "Pull, update or preview documents that live elsewhere."),
        "repro": ("pipeline.cli", "Run the pipeline with DVC."),
        "status": ("pipeline.cli", "Show the corpus, the testsets and what waits for review."),
        "upgrade": ("upgrade.cli", "Move the repository to the newest format."),
    },
    "Write": {
        "find": ("author.cli", "Search the documents for a passage to quote."),
        "add": ("author.cli", "Add an item from a question, an answer and a quote."),
        "list": ("browse.cli:list_", "List the items that fit some filters or words."),
        "show": ("author.cli", "Show an item with its evidence and today's chunks."),
        "fmt": ("author.cli", "Pin new quotes, and sort and format the item files."),
        "import": ("exchange.cli:import_", "Bring in items or documents from another format."),
        "export": ("exchange.cli", "Write items or chunks in another format."),
    },
    "Pull request": {
        "check": ("check.cli", "Check the working tree, as CI does."),
        "diff": ("check.cli", "Show what changed between two revisions or releases."),
        "split": ("author.cli", "Move ready items from the inbox to dev or holdout."),
        "merge-driver": ("author.cli:merge_driver", "Merge a testset file by id; git calls this."),
    },
    "Release": {
        "lock": ("release.cli", "Lock the holdout as a release."),
        "verify": ("release.cli", "Say what differs from a release."),
        "releases": ("release.cli", "List releases, change their status, or export one."),
    },
    "Label": {
        "prelabel": ("prelabel.cli", "Propose evidence for questions that have none."),
        "review": ("review.cli", "Work through the queue, in the terminal, a server or a sheet."),
    },
    "Grow": {
        "logs": ("logs.cli", "Sample redacted questions from a query log."),
        "badcase": ("logs.cli", "Turn a wrong answer into a regression item."),
        "synth": ("synth.cli", "Have an LLM draft questions from the documents (experimental)."),
        "vary": ("synth.cli", "Make paraphrases and adversarial variants of items (experimental)."),
    },
    "Evaluate": {
        "run": ("evaluate.cli.scoring", "Ask a system every question."),
        "score": ("evaluate.cli.scoring", "Score a run's retrieval and generation."),
        "compare": ("evaluate.cli.comparing", "Say whether two runs really differ."),
        "judge": ("evaluate.cli.judging", "Fit a judge to your team's labels."),
        "history": ("evaluate.cli.history", "List earlier results and runs."),
        "calibrate": ("evaluate.cli.comparing", "Compare a judge with people's labels."),
        "report": ("evaluate.cli.report", "Write the scores, or the testset, as one HTML page."),
    },
}
