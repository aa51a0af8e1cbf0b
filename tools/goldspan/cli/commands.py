"""Every command: its module (and function, where the name differs), and its line in `--help`."""

COMMANDS = {
    "Start": {
        "init": ("start", "Make a testset repository."),
        "repro": ("start", "Run the pipeline with DVC."),
        "status": ("start", "Show the corpus, the testsets and what waits for review."),
    },
    "Write": {
        "find": ("write", "Show the passages that match some words."),
        "add": ("write", "Add an item from a question, an answer and a quote."),
        "show": ("write", "Show an item with its evidence and today's chunks."),
        "fmt": ("write", "Pin new evidence and make the files canonical."),
        "import": ("exchange:import_", "Bring in items or documents from another format."),
        "export": ("exchange", "Write items or chunks in another format."),
    },
    "Pull request": {
        "check": ("check", "Check the working tree, as CI does."),
        "diff": ("check", "Show what changed between two revisions or releases."),
        "split": ("split", "Move ready items from the inbox to dev or holdout."),
        "merge-driver": ("split:merge_driver", "Merge a testset file by id; git calls this."),
    },
    "Release": {
        "lock": ("release", "Lock the holdout as a release."),
        "verify": ("release", "Say what differs from a release."),
        "releases": ("release", "List releases, change their status, or export one."),
    },
    "Label": {
        "prelabel": ("prelabel", "Propose evidence for questions that have none."),
        "review": ("review", "Work through the queue, in the terminal or in Argilla."),
    },
    "Grow": {
        "logs": ("logs", "Sample redacted questions from a query log."),
        "badcase": ("logs", "Turn a wrong answer into a regression item."),
        "synth": ("synth", "Have an LLM draft questions from the documents."),
        "vary": ("synth", "Make paraphrases and adversarial variants of items."),
    },
    "Evaluate": {
        "run": ("evaluate", "Ask a system every question."),
        "score": ("evaluate", "Score a run's retrieval and generation."),
        "compare": ("evaluate", "Say whether two runs really differ."),
        "calibrate": ("evaluate", "Compare a judge with people's labels."),
        "report": ("evaluate", "Write the scores as one HTML page."),
    },
}
