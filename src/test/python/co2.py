"""Prints monthly means of Keeling and Whorf's Mauna Loa CO2 record, which statsmodels ships."""

from statsmodels.datasets import co2

print("year,co2_ppm")
for month, ppm in co2.load_pandas().data["co2"].resample("MS").mean().dropna().items():
    print(f"{month.year + month.month / 12},{ppm}")
