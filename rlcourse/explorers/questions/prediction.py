"""The widget that takes a reader's answer to a prediction. The notebook itself holds no answer."""

import re
from html import escape
from pathlib import Path

from rlcourse.bank import predictions
from rlcourse.bank.predictions import Answer, Prediction
from rlcourse.explorers.widget import Json, Widget
from rlcourse.messages import entry, language, say, speaking
from rlcourse.revision.journal import Entry


class PredictionWidget(Widget):
    """The script replies from `spec` alone, and keeps the reader's answer in `settings`."""

    script = Path(__file__).with_name("question.js")

    def __init__(self, prediction: Prediction, name: str = "") -> None:
        super().__init__(prediction_spec(prediction, name), {"typed": []})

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
    return PredictionWidget(prediction, name)


def prediction_spec(prediction: Prediction, name: str) -> Json:
    """All that question.js needs to ask and to reply. `name` is for the journal."""
    spec = {
        "kind": "prediction",
        "name": name,
        "question": prediction.question.say(),
        "answers": [_described(answer, prediction) for answer in prediction.answers],
        "words": {key: say(f"prediction.labels.{key}") for key in entry("prediction.labels")},
        "language": language(),
        "needs_python": False,
    }
    if prediction.otherwise:
        spec["otherwise"] = prediction.otherwise.say()
    return spec


def answered_html(prediction: Prediction, given: Entry) -> str:
    """A student's answer and its reply, for where no Python runs. "" if it no longer fits."""
    replies = {answer.mistake: answer.reply for answer in prediction.answers}
    reply = replies[""] if given.right else replies.get("".join(given.mistakes) or "?")
    choices = {str(place): x.say() for place, x in enumerate(prediction.choices.values())}
    typed = "".join(given.typed)
    if not (reply := reply or prediction.otherwise) or (choices and typed not in choices):
        return ""
    verdict = say("prediction.labels.right") if given.right else say("prediction.labels.wrong")
    html = (
        f"<p>{say('prediction.labels.yours')}: <b>{as_html(choices.get(typed, typed))}</b></p>"
        f"<p><b>{verdict}</b> {as_html(reply.say())}</p>"
    )
    if given.right:
        return html
    best = next(answer for answer in prediction.answers if not answer.mistake)
    text = prediction.choices[str(best.value)].say() if choices else str(best.value)
    why = f"<p><b>{as_html(text)}</b></p><p>{as_html(best.reply.say())}</p>"
    return f"{html}<details><summary>{say('prediction.labels.reveal')}</summary>{why}</details>"


def as_html(text: str) -> str:
    """Plain text, in which only `code` is special."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))


def _described(answer: Answer, prediction: Prediction) -> Json:
    """One answer, as question.js reads it."""
    described = {"right": not answer.mistake, "reply": answer.reply.say()}
    described["mistake"] = answer.mistake
    if prediction.choices:
        return described | {"text": prediction.choices[str(answer.value)].say()}
    return described | {"number": answer.value, "within": answer.within}
