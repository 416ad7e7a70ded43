<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for path, questions in categories.items() %}
<question type="category"><category><text>{{ path }}</text></category></question>
{% for id, name, text, answers, checked in questions %}
<question type="shortanswer">
<name><text>{{ name }}</text></name>
<questiontext format="html"><text>{{ text }}</text></questiontext>
<idnumber>{{ id }}</idnumber>
<defaultgrade>1</defaultgrade>
<usecase>0</usecase>
{% for answer in answers %}
<answer fraction="100" format="plain_text"><text>{{ answer }}</text></answer>
{% endfor %}
{% if not checked %}
<tags><tag><text>unchecked</text></tag></tags>
{% endif %}
</question>
{% endfor %}
{% endfor %}
</quiz>
