"""What a running server holds, handed to its routes and pages."""

from dataclasses import dataclass

from backend.served_models import ServedModels
from backend.studies.database import Database


@dataclass(frozen=True)
class Services:
    database: Database
    models: ServedModels
