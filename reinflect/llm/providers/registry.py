"""Open a model with its vendor's SDK, which is imported only now."""

from reinflect.llm.model import Model
from reinflect.llm.providers.endpoint import VENDORS, Endpoint
from reinflect.llm.providers.plugin import PluginModel


def open_model(endpoint: Endpoint) -> Model:
    if endpoint.provider not in VENDORS:
        return PluginModel(endpoint.provider)
    key = endpoint.checked_key()
    if endpoint.provider == "openai":
        from reinflect.llm.providers.openai_model import OpenAIModel

        return OpenAIModel(endpoint, key)
    from reinflect.llm.providers.cohere_model import CohereModel

    return CohereModel(endpoint, key)
