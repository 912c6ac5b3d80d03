from typing import Any

from django.db.models import QuerySet
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import links, services
from accounts.access import IsSupervisor, person
from accounts.models import ApiToken, User


class PersonSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["id", "username", "name", "role", "is_active", "last_login"]
        read_only_fields = ["username", "last_login"]


class InviteSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["username", "name", "role"]


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at"]


def validated(serializer: type[serializers.Serializer], data: Any, **options: Any) -> Any:
    checked = serializer(data=data, **options)
    checked.is_valid(raise_exception=True)
    return checked.validated_data


class People(viewsets.ReadOnlyModelViewSet):
    queryset = User.objects.all()
    serializer_class = PersonSerializer
    permission_classes = [IsSupervisor]

    def create(self, request: Request) -> Response:
        user = services.invite(person(request), **validated(InviteSerializer, request.data))
        link = request.build_absolute_uri(links.password_path(user))
        return Response({**PersonSerializer(user).data, "link": link}, status.HTTP_201_CREATED)

    def partial_update(self, request: Request, pk: str) -> Response:
        user, changes = self.get_object(), validated(PersonSerializer, request.data, partial=True)
        changed = services.change_person(person(request), user, **changes)
        return Response(PersonSerializer(changed).data)

    @action(["post"], detail=True, url_path="password-link")
    def password_link(self, request: Request, pk: str) -> Response:
        path = services.password_link(person(request), self.get_object())
        return Response({"link": request.build_absolute_uri(path)})

    @action(["get"], detail=False, permission_classes=[IsAuthenticated])
    def me(self, request: Request) -> Response:
        return Response(PersonSerializer(person(request)).data)


class Tokens(mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet):
    serializer_class = TokenSerializer

    def get_queryset(self) -> QuerySet[ApiToken]:
        return person(self.request).tokens.all()

    def create(self, request: Request) -> Response:
        name = validated(TokenSerializer, request.data)["name"]
        token, secret = services.create_token(person(request), name)
        return Response({**TokenSerializer(token).data, "secret": secret}, status.HTTP_201_CREATED)
