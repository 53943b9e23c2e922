import pytest

from bot.understand.meaning import Doubt


@pytest.mark.parametrize(
    ("asking", "text", "values"),
    [
        ("age", "umar toh 52 ho gayi ji, 3 bacche hain", {"age": 52}),
        ("age", "he is 44 and earns about 22000 monthly", {"age": 44, "monthly_income": 22_000}),
        ("employment", "contract teacher in a government school", {"employment": "contract"}),
        ("employment", "pehle naukri thi ab apni dukaan hai", {"employment": "self_employed"}),
        ("employment", "2", {"employment": "government"}),
        ("months_in_job", "I was at a mill for 4 years, joined here 7 months back", {"months_in_job": 7}),
        ("monthly_income", "six LPA", {"monthly_income": 50_000}),
        ("monthly_income", "I make 3 lakh a year", {"monthly_income": 25_000}),
        ("monthly_income", "my ctc is 9 lakh but in hand I get 61k", {"monthly_income": 61_000}),
        ("monthly_income", "my rent is 12000 and salary is 48000", {"monthly_income": 48_000}),
        ("monthly_income", "salary 30k plus 5k incentive", {"monthly_income": 35_000}),
        ("monthly_income", "45k salary 8k emi", {"monthly_income": 45_000, "existing_emi": 8_000}),
        ("monthly_income", "salary 45k emi 8k", {"monthly_income": 45_000, "existing_emi": 8_000}),
        ("monthly_income", "50 hazar nahi 55 hazar", {"monthly_income": 55_000}),
        ("monthly_income", "my wife earns 20k and I earn 35k",
         {"monthly_income": 35_000, "co_applicant_income": 20_000}),
        ("monthly_income", "मेरी सैलरी अड़तीस हज़ार है", {"monthly_income": 38_000}),
        ("co_applicant_income", "no", {"co_applicant_income": 0}),
        ("co_applicant_income", "no, my salary is 50k", {"monthly_income": 50_000}),
        ("existing_emi", "2 emis of 3500 each", {"existing_emi": 7_000}),
        ("existing_emi", "car loan 9500, personal loan 4200 and phone 1800", {"existing_emi": 15_500}),
        ("existing_emi", "5 lakh ka loan hai 11 hazar kist 18 mahine baaki", {"existing_emi": 11_000}),
        ("existing_emi", "no emi but I pay rent 8000", {"existing_emi": 0}),
        ("savings", "my mnthly slry is 41000", {"monthly_income": 41_000}),
        ("months_in_job", "2 sal 5 mhne", {"months_in_job": 29}),
        ("months_in_job", "3", {"months_in_job": 3}),
        ("age", "I'm 31, salaried for 20 months", {"age": 31, "employment": "salaried", "months_in_job": 20}),
        ("existing_emi", "6 lakh for 3 years", {"loan_amount": 600_000, "tenure_months": 36}),
        ("card_utilisation", "20.3948", {"card_utilisation": 20.3948}),
        ("savings", "leave it blank", {"savings": None}),
        ("savings", "my salry is 41000", {"monthly_income": 41_000}),
        ("cibil_score", "0", {"cibil_score": "no_history"}),
        ("cibil_score", "my wife's is 780, mine is 690", {"cibil_score": 690}),
        ("card_utilisation", "limit 50000 and I have spent 60000", {"card_utilisation": 120}),
        ("card_utilisation", "limit is 2 lakh, 50k available", {"card_utilisation": 75}),
        ("card_utilisation", "half", {"card_utilisation": 50}),
        ("late_payments", "only once, by 5 days", {"late_payments": 1}),
        ("late_payments", "do", {"late_payments": 2}),
        ("loan_amount", "the wedding is on 14 Feb and costs 8 lakh, I need 3 lakh", {"loan_amount": 300_000}),
        ("loan_amount", "paanch lakh teen saal ke liye", {"loan_amount": 500_000, "tenure_months": 36}),
        ("tenure_months", "60 emi", {"tenure_months": 60}),
    ],
)  # fmt: skip
def test_facts(read, asking, text, values):
    meaning = read(text, asking)
    assert (meaning.intents, meaning.values, meaning.doubts) == (("provide",), values, ())
    assert meaning.stated == values.keys()


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("45", Doubt("scale", "monthly_income", 45, 45_000)),
        ("800 roz", Doubt("scale", "monthly_income", 20_800, 20_800)),
        ("5", Doubt("scale", "loan_amount", 5, 500_000)),
        ("5", Doubt("unit", "tenure_months", 5, 60)),
        ("2.5", Doubt("unit", "months_in_job", 2.5, 30)),
        ("230", Doubt("out_of_range", "age", 230)),
        ("-5000", Doubt("out_of_range", "savings", -5_000)),
        ("abc", Doubt("not_a_value", "age")),
        ("turned 40 two years back", Doubt("vague", "age", 40)),
        ("2 loans are running", Doubt("vague", "enquiries")),
        ("contract is for 2 years, 7 months done", Doubt("scale", "months_in_job", 7, 7)),
        ("nothing much", Doubt("vague", "savings")),
        ("3-4 lakh", Doubt("vague", "loan_amount")),
        ("more than 700", Doubt("vague", "cibil_score", 700, 700)),
        ("a bike loan of 3000 but it is closed now", Doubt("vague", "existing_emi", 3_000, 0)),
        ("ek baar hui thi 2 saal pehle", Doubt("vague", "late_payments", 1, 0)),
    ],
)
def test_asks_back_and_stores_nothing(read, text, doubt):
    meaning = read(text, doubt.field)
    assert (meaning.values, meaning.doubts) == ({}, (doubt,))


def test_a_relative_who_got_a_loan_is_not_made_a_co_applicant(read):
    assert not read("my brother earns 50k and got a loan", None).values


@pytest.mark.parametrize(
    ("text", "part", "changes"),
    [
        ("and 48 months?", "values", {"tenure_months": 48}),
        ("what if I add my wife who earns 25k", "values", {"co_applicant_income": 25_000}),
        ("agar purani emi band kar du to", "values", {"existing_emi": 0}),
        ("what if I cut the loan from 5 lakh to 3.5 lakh", "values", {"loan_amount": 350_000}),
        ("5 lakh ki jagah 3 lakh lu to", "values", {"loan_amount": 300_000}),
        ("salary 5 hazar badh jaye to", "deltas", {"monthly_income": 5_000}),
        ("what if I pay off 3000 of my emi", "deltas", {"existing_emi": -3_000}),
        ("emi 2000 kam kar du to", "deltas", {"existing_emi": -2_000}),
        ("what if I had 2 fewer enquiries", "deltas", {"enquiries": -2}),
        ("what if I wait 6 months", "deltas", {"months_in_job": 6}),
        ("what if I earn 10% more", "ratios", {"monthly_income": 1.1}),
        ("if I take half the loan", "ratios", {"loan_amount": 0.5}),
    ],
)
def test_what_ifs_state_nothing(read, text, part, changes):
    meaning = read(text)
    assert (meaning.intents, meaning.stated) == (("what_if",), frozenset())
    assert getattr(meaning, part) == {**meaning.values, **meaning.deltas, **meaning.ratios} == changes


@pytest.mark.parametrize(
    ("text", "field", "value", "bound"),
    [
        ("I need at least 3 lakh", "loan_amount", 300_000, "min"),
        ("2 lakh se kam nahi chalega", "loan_amount", 200_000, "min"),
        ("keep the tenure under 4 years", "tenure_months", 48, "max"),
        ("emi bas 4000 tak hi kam kar sakta hu", "existing_emi", 4_000, "min"),
        ("I can't pay more than 10k emi", "new_emi", 10_000, "max"),
    ],
)
def test_limits(read, text, field, value, bound):
    meaning = read(text)
    assert (meaning.intents, meaning.values, meaning.bounds) == (("limit",), {field: value}, {field: bound})


def test_a_fact_beside_a_what_if_is_told_apart(read):
    meaning = read("my salary is actually 50k, what if I take 3 lakh")
    assert meaning.values == {"monthly_income": 50_000, "loan_amount": 300_000}
    assert meaning.stated == {"monthly_income"}


def test_a_whole_application_in_one_line(read, denied):
    text = (
        "31, salaried for 20 months, ₹38,000 a month, no co-applicant, EMIs ₹11,000, savings ₹40,000, "
        "CIBIL 702, card use 72%, 1 late payment, 3 enquiries, asking ₹6,00,000 over 36 months"
    )
    meaning = read(text, "age")
    assert (meaning.values, meaning.doubts) == (denied, ())


@pytest.mark.parametrize(
    ("asking", "text", "values"),
    [
        (None, "what if I pay off my card", {"card_utilisation": 0}),
        (None, "what if I was 21", {"age": 21}),
        (None, "I got a raise of 5k", {}),
        ("age", "34F", {"age": 34}),
        ("age", "shaadi ko 12 saal hue, umar 36", {"age": 36}),
        ("months_in_job", "two months short of two years", {"months_in_job": 22}),
        ("monthly_income", "I make 28k but petrol takes 6k", {"monthly_income": 28000}),
        ("monthly_income", "40k from my job and 10k from rent", {"monthly_income": 50000}),
        ("monthly_income", "family income is 80k", {}),
        ("existing_emi", "2000 ki emi", {"existing_emi": 2000}),
        ("existing_emi", "5000 ki do emi", {"existing_emi": 10000}),
        ("existing_emi", "12000 every three months", {}),
        ("savings", "2 lakh but 1.5 is for the wedding", {}),
        ("savings", "transfer 9000 to my FD", {}),
        ("card_utilisation", "30% is free", {"card_utilisation": 70}),
        ("late_payments", "3 in 2020 but none this year", {"late_payments": 0}),
        ("late_payments", "all 12 paid on time", {}),
        ("late_payments", "my brother missed 2", {}),
        ("monthly_income", "I used to earn 50k", {}),
        ("cibil_score", "7 5 0", {"cibil_score": 750}),
        ("enquiries", "Kotak and Axis", {"enquiries": 2}),
        ("tenure_months", "2 years, no wait, make it 3", {"tenure_months": 36}),
    ],
)
def test_a_figure_is_read_with_the_words_round_it(read, asking, text, values):
    assert read(text, asking).values == values
