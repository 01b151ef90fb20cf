"""The peers' side of the model timings, each as its own documentation uses it. Runs in the peers' environment."""

from typing import Any

from benchmarks.speed.timing import Rows, Runner, answer_jobs


def encode_sentences() -> Runner:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    return lambda rows: [len(model.encode(row["split"])) for row in rows]


def rank_sentences() -> Runner:
    from sentence_transformers import CrossEncoder

    model = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2")

    def scored(row: dict[str, Any]) -> dict[str, Any]:
        scores = model.predict([(row["question"], sentence) for sentence in row["sentences"]])
        return {"sentences": [{"score": float(score)} for score in scores]}

    return lambda rows: [scored(row) for row in rows]


def classify_tweets() -> Runner:
    from transformers import pipeline

    model = pipeline("text-classification", "distilbert/distilbert-base-uncased-finetuned-sst-2-english")
    return lambda rows: [{"scores": {top["label"].lower(): top["score"]}} for top in model([r["text"] for r in rows])]


def generate_graphs() -> Runner:
    """Greedy, which favours the peer: amrlib searches four beams."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained("facebook/bart-base")
    model = AutoModelForSeq2SeqLM.from_pretrained("facebook/bart-base")

    def generate(row: dict[str, Any]) -> int:
        length = len(tokenizer(" ".join(row["gold"].split()))["input_ids"])
        inputs = tokenizer(row["text"], return_tensors="pt")
        settings = {"num_beams": 1, "no_repeat_ngram_size": 0, "early_stopping": False}
        return len(model.generate(**inputs, min_new_tokens=length, max_new_tokens=length, **settings)[0])

    def run(rows: Rows) -> list[Any]:
        return [generate(row) for row in rows]

    return run


if __name__ == "__main__":
    answer_jobs(
        {"summarize": encode_sentences, "answer": rank_sentences, "classify": classify_tweets, "parse": generate_graphs}
    )
