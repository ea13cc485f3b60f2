"""Reads a node's `/metrics` as Prometheus would."""

from prometheus_client.parser import text_string_to_metric_families


class Scrape:
    def __init__(self, text):
        self.text = text
        self.samples = [each for family in text_string_to_metric_families(text) for each in family.samples]

    def __call__(self, name, **labels):
        """The sum of the series that have these labels."""
        found = [each for each in self.samples if each.name == f"crewroom_{name}"]
        return sum(each.value for each in found if labels.items() <= each.labels.items())


async def scrape(crew, **options):
    answer = await crew.http.get("/metrics", **options)
    assert answer.status_code == 200, answer.text
    return Scrape(answer.text)
