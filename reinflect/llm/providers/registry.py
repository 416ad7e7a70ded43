"""Open a model with its vendor's SDK, which is imported only now."""

from reinflect.llm.model import Model
from reinflect.llm.providers.endpoint import VENDORS, Endpoint
from reinflect.llm.providers.plugin import PluginModel
lazy from reinflect.llm.providers.cohere_model import CohereModel
lazy from reinflect.llm.providers.openai_model import OpenAIModel


def open_model(endpoint: Endpoint) -> Model:
    if endpoint.provider not in VENDORS:
        return PluginModel(endpoint.provider)
    key = endpoint.checked_key()
    if endpoint.provider == "openai":
        return OpenAIModel(endpoint, key)
    return CohereModel(endpoint, key)
