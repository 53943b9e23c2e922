"""One job on each applicant in a file, in a process of its own: JOB PRODUCT FILE. Prints each one's time."""

import json
import sys
from pathlib import Path
from time import process_time

import bot
from bot.dialogue.conversation import Conversation
from bot.product.features import Applicant
from bot.product.product import Product


def _chat_turn(product: Product, applicant: Applicant) -> str:
    """The dearest kind: it gives the full explanation."""
    chat = Conversation(product, "en", applicant=applicant)
    return chat.text(chat.say("why?"))


JOBS = {
    "decide": bot.decide,
    "SHAP": bot.shap_values,
    "LIME": bot.lime_weights,
    "plans": bot.find_plans,
    "chat turn": _chat_turn,
}


def main(job: str, folder: str, file: str) -> None:
    product = bot.load(folder)
    for line in Path(file).read_text(encoding="utf-8").splitlines():
        applicant, start = json.loads(line), process_time()
        bot.load(folder) if job == "load" else JOBS[job](product, applicant)
        print(process_time() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
