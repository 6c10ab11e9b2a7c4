"""The widget that takes a reader's answer to a prediction. The notebook itself holds no answer."""

import re
from html import escape
from pathlib import Path

from rlcourse.bank import predictions
from rlcourse.bank.predictions import Answer, Prediction
from rlcourse.explorers.widget import Json, Widget
from rlcourse.messages import entry, language, say, speaking


class PredictionWidget(Widget):
    """The script replies from `spec` alone, and keeps the reader's answer in `settings`."""

    script = Path(__file__).with_name("question.js")

    def __init__(self, prediction: Prediction) -> None:
        spec = {
            "kind": "prediction",
            "question": prediction.question.say(),
            "answers": [_described(answer, prediction) for answer in prediction.answers],
            "words": {key: say(f"prediction.labels.{key}") for key in entry("prediction.labels")},
            "language": language(),
            "needs_python": False,
        }
        if prediction.otherwise:
            spec["otherwise"] = prediction.otherwise.say()
        super().__init__(spec, {"typed": []})

    def answer(self, settings: Json) -> Json:
        return {}

    def still(self) -> Json:
        """The choices, with no word of which is right."""
        choices = [answer["text"] for answer in self.spec["answers"] if "text" in answer]
        items = "".join(f"<li>{as_html(choice)}</li>" for choice in choices)
        with speaking(self.language):
            how = say("prediction.run_to_choose") if choices else say("prediction.run_to_type")
        listed = f"<ul>{items}</ul>" if choices else ""
        return {"text/html": f"{listed}<p><em>{how}</em></p>"}

    def __repr__(self) -> str:
        return "<Prediction>"


def predict(name: str) -> PredictionWidget | None:
    """Take the reader's answer to a lesson's prediction. Its name is "lesson/prediction"."""
    prediction = predictions.find(name)
    if not prediction:  # an older notebook may ask one that has gone; Run All must go on
        print(say("prediction.gone", name=name))
        return None
    return PredictionWidget(prediction)


def as_html(text: str) -> str:
    """Plain text, in which only `code` is special."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))


def _described(answer: Answer, prediction: Prediction) -> Json:
    """One answer, as question.js reads it."""
    described = {"right": not answer.mistake, "reply": answer.reply.say()}
    if prediction.choices:
        return described | {"text": prediction.choices[str(answer.value)].say()}
    return described | {"number": answer.value, "within": answer.within}
